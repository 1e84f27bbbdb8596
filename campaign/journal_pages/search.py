"""Search finds what an entry shows, in any language.

Drawing an entry in each language would double the cost of a roll. So the first search that meets it does that.
"""

import re

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext

from campaign.journal.as_text import lines_of
from campaign.journal.readers import Reader
from campaign.models import Campaign, Entry
from campaign.models.facts import Facts
from campaign.models.journal import GM_ONLY
from campaign.names import fold

# One request draws this many entries, at about 3 ms each.
BATCH = 100
_TERM = re.compile(r'["“”«„]([^"“”«»]*)["“”»]|([^\s"“”«»„]+)')


def plain(text: str) -> str:
    return fold(text).replace("−", "-")


def _spaced(text: str) -> str:
    """Put a space before each word and sign, so that a term matches from a word's start: "hit" is not in "white"."""
    return "".join(f" {piece}" for piece in re.findall(r"\w+|\S", text))


def terms_of(text: str) -> list[str]:
    """Return each word, and each run of words in quotes."""
    return [term for phrase, word in _TERM.findall(plain(text)) if (term := phrase.strip() or word)]


def containing(term: str, reader: Reader) -> Q:
    found = Q(**{f"{reader.shown_field}__contains": _spaced(term)})
    if " " not in term:
        # Any part of a name or of typed text will do, even of a name that the entry only counts, as in "8 pirates".
        found |= Q(**{f"{reader.index_field}__contains": term})
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            # These tags come and go, so they are not part of the stored text.
            if term == fold(gettext("undone")):
                found |= Q(undone_by__isnull=False)
            if term == fold(gettext("secret")):
                found |= Q(audience=GM_ONLY, told__isnull=False)
    return found


def catch_up(campaign: Campaign, entries: QuerySet[Entry], reader: Reader) -> Entry | None:
    """Make a batch of these entries searchable, and return the first one that still is not."""
    waiting = list(entries.filter(**{reader.shown_field: None})[: BATCH + 1])
    texts = [(entry, _shown(reader.facts(entry))) for entry in waiting[:BATCH]]
    if texts:
        with transaction.atomic():
            # The campaign's lock comes first, as for every writer. An entry corrected meanwhile is left for next time.
            Campaign.objects.select_for_update().filter(pk=campaign.pk).first()
            for entry, text in texts:
                Entry.objects.filter(pk=entry.pk, revised_by=entry.revised_by_id).update(**{reader.shown_field: text})
    return waiting[BATCH] if len(waiting) > BATCH else None


def _shown(facts: Facts) -> str:
    """Return the entry's text with a line for each language, so that no phrase spans two."""
    texts = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            lines = ("".join(run.text for run in line) for line in lines_of(facts))
            texts.append(_spaced(plain(" ".join(lines))))
    return "\n".join(dict.fromkeys(texts))
