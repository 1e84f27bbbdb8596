"""Invariants say what must always hold between a campaign's fields and rows, and are all checked here.

An app declares its invariants in its own `invariants` module. `journal.record` runs those that watch a field that was
written, and refuses a breach only if a row that was written takes part in it: the rest of a campaign that already
breaks a rule stays usable.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import QuerySet

from campaign.explain import explain
from campaign.models import Campaign, Entry
from campaign.models.declarations import declared_models, links_of, rows_of
from campaign.models.journalled import Journalled, Values
from campaign.refusal import Invalid, Problems, Refusal, gettext_noop

Row = TypeVar("Row", bound=Journalled)
Model = type[Journalled]

# With more rows than this, a query reads the whole campaign rather than listing them.
_FEW = 500


@dataclass(frozen=True)
class Problem:
    row: Journalled
    field: str
    refusal: Refusal
    # No version of Paravent has ever stored this, so a campaign file that holds it is damaged.
    strict: bool = False
    # Only what is hidden from the players causes it, so a player is not refused for it.
    secret: bool = False

    @property
    def subject(self) -> Any:
        """Return what the GM opens to mend it."""
        return getattr(self.row, "character", self.row)

    @property
    def sentence(self) -> str:
        return explain(
            Refusal(gettext_noop("%(where)s: %(problem)s"), where=self.subject, problem=explain(self.refusal))
        )


# A breach is one broken rule, as a problem on each row that takes part. The first is the best one to mend.
Breach = Sequence[Problem]


class Scope:
    """An invariant looks at the rows that were written or, with no `written`, at the whole campaign."""

    def __init__(self, campaign: Campaign, written: Mapping[Model, Mapping[int, Any]] | None = None) -> None:
        self.campaign = campaign
        self._written = written

    def all(self, model: type[Row]) -> QuerySet[Row]:
        return rows_of(model, self.campaign)

    def rows(self, model: type[Row], *suspects: Any) -> Iterable[Row]:
        """Return the rows to check for a rule within one row. It costs no query if they have just been saved.

        Conditions in `suspects` spare the loading of rows that cannot break it.
        """
        if self._written is not None and all((rows := self._written.get(model, {})).values()):
            return rows.values()
        return self.stored(model).filter(*suspects)

    def stored(self, model: type[Row]) -> QuerySet[Row]:
        """Return the same rows as a query."""
        rows = None if self._written is None else self._written.get(model, {})
        return self.all(model) if rows is None or len(rows) > _FEW else self.all(model).filter(pk__in=rows)

    def on_sheets(self, model: type[Row]) -> QuerySet[Row]:
        """Return the rows to check for a rule within one sheet: those of the characters whose rows were written."""
        if self._written and self._written.keys() == {model} and len(self._written[model]) <= _FEW:
            written = model._base_manager.filter(pk__in=self._written[model])
            return model._base_manager.filter(character__in=written.values("character"))
        return self.all(model)


Finder = Callable[[Scope], Iterable[Breach]]
Watched = dict[Model, set[str]]

_invariants: list[tuple[Watched, Finder]] = []
# Each gives the ids of the entries that would mean something else without this one, though they share no row with it.
reliances: list[Callable[[Entry], Iterable[int]]] = []


def invariant(watched: Mapping[Model, str]) -> Callable[[Finder], Finder]:
    """`watched` names the fields, with spaces between, whose change can break it. A new row changes all of its own."""

    def declare(finder: Finder) -> Finder:
        columns = {
            model: {getattr(model, name).field.attname for name in names.split()} for model, names in watched.items()
        }
        _invariants.append((columns, finder))
        return finder

    return declare


def too_many(rows: Iterable[Journalled], message: str, limit: int, *, strict: bool = False) -> Breach:
    refusal = Refusal(message, limit=limit)
    return [Problem(row, NON_FIELD_ERRORS, refusal, strict) for row in rows]


def foreign_links(scope: Scope, rows: QuerySet[Any], links: str) -> Iterator[Breach]:
    """Find the rows that link to another campaign. `links` names the fields to check, with spaces between."""
    for link in links.split():
        for row in rows.filter(**{f"{link}__isnull": False}).exclude(**{f"{link}__campaign": scope.campaign}):
            yield [Problem(row, link, Refusal(gettext_noop("This belongs to another campaign.")), strict=True)]


def watch_links() -> None:
    """Declare, for each model whose rows belong straight to a campaign, that its other links stay in that campaign."""

    def finder(model: Model, links: str) -> Finder:
        return lambda scope: foreign_links(scope, scope.stored(model), links)

    for model in declared_models():
        links = [name for name in links_of(model) if name != "campaign"]
        if issubclass(model, Journalled) and links and "campaign" in links_of(model):
            invariant({model: " ".join(links)})(finder(model, " ".join(links)))


def problems_of(campaign: Campaign) -> list[Problem]:
    """Return one problem for each breach in the whole campaign."""
    return [breach[0] for _, finder in _invariants for breach in finder(Scope(campaign)) if breach]


class Finding(NamedTuple):
    breach: Breach
    watched: Watched


class Broken(Invalid):
    """`at_fault` holds the problems of the rows that were written."""

    def __init__(self, at_fault: list[Problem], findings: list[Finding]) -> None:
        problems: Problems = {}
        for problem in at_fault:
            problems.setdefault(problem.field, problem.refusal)
        super().__init__(problems)
        self.at_fault = at_fault
        self.findings = findings


class Writes:
    """This collects the rows written since the last check. A deletion breaks nothing: undo's blockers see to that."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._rows: defaultdict[Model, dict[int, tuple[set[str], Journalled | None]]] = defaultdict(dict)

    def saw(self, row: Journalled, after: Values | None) -> None:
        if after is None:
            self._rows[type(row)].pop(row.pk, None)
        else:
            self.add(type(row), row.pk, after, row)

    def add(self, model: Model, pk: int, columns: Iterable[str], row: Journalled | None = None) -> None:
        earlier, _ = self._rows[model].get(pk, ((), None))
        self._rows[model][pk] = {*earlier, *columns}, row

    @contextmanager
    def checked(self) -> Iterator["Writes"]:
        previous = _writes.set(self)
        try:
            yield self
        finally:
            _writes.reset(previous)
        self.check()

    def check(self, *, for_player: bool = False) -> None:
        at_fault, findings = [], []
        for watched, finder in _invariants if self._rows else ():
            written = self._within(watched)
            for breach in finder(Scope(self._campaign, written)) if written else ():
                own = [each for each in breach if each.row.pk in written.get(type(each.row), ())]
                if own := [each for each in own if not (for_player and each.secret)]:
                    at_fault += own
                    findings.append(Finding(breach, watched))
        self._rows.clear()
        if at_fault:
            raise Broken(at_fault, findings)

    def _within(self, watched: Watched) -> dict[Model, dict[int, Journalled | None]]:
        return {
            model: rows
            for model, columns in watched.items()
            if (rows := {pk: row for pk, (changed, row) in self._rows[model].items() if changed & columns})
        }


_writes: ContextVar[Writes | None] = ContextVar("writes", default=None)


def check(*, for_player: bool = False) -> None:
    """Check now what `journal.record` would check on leaving, for a caller that words the refusal itself."""
    if writes := _writes.get():
        writes.check(for_player=for_player)


def excuse(rows: Iterable[Journalled]) -> None:
    """Leave unchecked rows that only repeat what was already so, such as a copy's: a fight must be able to start."""
    if writes := _writes.get():
        for row in rows:
            writes.saw(row, None)


def to_mend(campaign: Campaign) -> list[Problem]:
    """List for the GM what an older version let through. An archived sheet can wait until it is restored."""
    problems = (problem for problem in problems_of(campaign) if not getattr(problem.subject, "archived", False))
    return list({problem.sentence: problem for problem in problems}.values())
