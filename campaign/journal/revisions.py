"""An edit carries what its editor saw, so that it never silently replaces someone else's."""

from dataclasses import dataclass, field
from hashlib import sha256

from campaign.models.journalled import Journalled, Values
from campaign.refusal import Refusal, gettext_noop


class Conflict(Refusal):
    """`theirs` holds what someone else has written since, in columns that this edit would replace."""

    def __init__(self, theirs: Values) -> None:
        super().__init__(gettext_noop("Someone else changed this while you were editing it."))
        self.theirs = theirs
        self.fingerprint = sha256(repr(sorted(theirs.items())).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Revision:
    """This is what an editor holds, by column. Only what differs from `seen` is written, so other edits stand."""

    typed: Values
    seen: Values = field(default_factory=dict)
    # This is the fingerprint of the conflict that this person has been shown, and chooses to write over.
    overrides: str = ""
    # These groups of columns make sense only as a whole: if one column changes, all are written.
    together: tuple[tuple[str, ...], ...] = ()

    @property
    def changes(self) -> Values:
        changed = {name for name, value in self.typed.items() if self.seen.get(name, ...) != value}
        changed.update(*(group for group in self.together if not changed.isdisjoint(group)))
        return {name: value for name, value in self.typed.items() if name in changed}

    def apply(self, row: Journalled) -> None:
        """Set the changes on a row that was read under the lock, without saving it."""
        changes = self.changes
        now = {name: getattr(row, name) for name in changes if row.pk}
        theirs = {name: one for name, one in now.items() if one not in (changes[name], self.seen.get(name, one))}
        if theirs and (conflict := Conflict(theirs)).fingerprint != self.overrides:
            raise conflict
        for name, value in changes.items():
            setattr(row, name, value)
