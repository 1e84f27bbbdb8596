from collections.abc import Iterator

from django.db.models import Q
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan

from campaign import limits
from campaign.codex.conclusions import clues_of
from campaign.codex.services import NEVER_GIVEN
from campaign.journal.invariants import Breach, Problem, Scope, invariant, too_many
from campaign.models import Page, PageKnowledge
from campaign.refusal import Refusal, gettext_noop


@invariant({Page: "kind"})
def pages_are_within_the_limits(scope: Scope) -> Iterator[Breach]:
    pages = scope.all(Page).only("title").reverse()
    if pages.count() > limits.PAGES:
        yield too_many(pages, gettext_noop("A campaign holds at most %(limit)s pages."), limits.PAGES, strict=True)
    conclusions = pages.filter(kind=Page.Kind.CONCLUSION)
    if conclusions.count() > limits.CONCLUSIONS:
        message = gettext_noop("A campaign holds at most %(limit)s conclusions.")
        yield too_many(conclusions, message, limits.CONCLUSIONS, strict=True)


@invariant({Page: "text"})
def texts_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    for page in scope.rows(Page, GreaterThan(Length("text"), limits.PAGE_TEXT)):
        if len(page.text) > limits.PAGE_TEXT:
            too_long = Refusal(gettext_noop("A page holds at most %(limit)s characters."), limit=limits.PAGE_TEXT)
            yield [Problem(page, "text", too_long, strict=True)]


@invariant({Page: "kind text"})
def conclusions_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    kind = Page.Kind.CONCLUSION
    conclusions = {page.key: page for page in scope.rows(Page, Q(kind=kind)) if page.kind == kind}
    message = gettext_noop("“%(name)s” is a conclusion, and links to at most %(limit)s clues.")
    for key, clues in clues_of(scope.campaign, conclusions).items():
        if len(clues) > limits.CONCLUSION_CLUES:
            page = conclusions[key]
            yield [Problem(page, "text", Refusal(message, name=page, limit=limits.CONCLUSION_CLUES))]


@invariant({Page: "kind", PageKnowledge: "page"})
def no_conclusion_is_given(scope: Scope) -> Iterator[Breach]:
    for given in scope.all(PageKnowledge).filter(page__kind=Page.Kind.CONCLUSION).select_related("page"):
        has_readers = Refusal(gettext_noop("Players have been given this page, so it cannot be a conclusion."))
        yield [
            Problem(given.page, "kind", has_readers, strict=True),
            Problem(given, "knower", Refusal(NEVER_GIVEN), strict=True),
        ]
