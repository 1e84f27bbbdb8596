from dataclasses import replace
from typing import Self

from django.db.models import Q
from django.dispatch import Signal

from campaign.journal.recorder import Author, record
from campaign.models import Entry
from campaign.models.facts import Facts, Group, Quote
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json, KeyOrBlank, Who

# This is sent, with the `campaign` and the facts that are `told`, inside the entry that reveals them to everyone.
revealed = Signal()


class Reveal(Quote):
    KIND, GROUP, TOLD = "reveal", Group.REVEALS, True
    FORMAT = 2

    to: Who | None = None
    # The GM's version holds the secret's key. An older reveal names it only in its `uses`.
    secret: KeyOrBlank = ""

    @classmethod
    def upgrade(cls, stored: Json, older_format: int) -> Json:
        """Format 1 repeated the verdict of the roll that it quotes."""
        return {name: value for name, value in stored.items() if name not in ("outcome", "score")}

    @classmethod
    def may_quote(cls, kind: type[Facts]) -> bool:
        return kind.TOLD and super().may_quote(kind)

    @property
    def verdict(self) -> tuple[str, int | None] | None:
        return self.of.verdict

    @property
    def words(self) -> str | None:
        return self.of.words

    @property
    def needs_words(self) -> bool:
        return self.of.needs_words

    def to_tell(self, words: str) -> str:
        return self.of.to_tell(words)

    def reworded(self, words: str) -> Self:
        return self.model_copy(update={"of": self.of.reworded(words)})


def secret_of(reveal: Entry) -> Entry | None:
    facts = reveal.for_gm
    if not isinstance(facts, Reveal):
        return None
    used = [ref.removeprefix("entry:") for ref in reveal.uses.split() if ref.startswith("entry:")]
    return reveal.campaign.entries.filter(key__in=[facts.secret] if facts.secret else used).first()


def reveals_of(secret: Entry) -> list[Entry]:
    """Return the standing entries that reveal this secret."""
    later = secret.campaign.entries.filter(kind=Reveal.KIND, pk__gt=secret.pk, undone_by=None)
    return list(later.filter(Q(facts__secret=secret.key) | Q(uses__contains=secret.ref)))


def reveal(author: Author, key: str, to: str = EVERYONE) -> Entry:
    """A new entry tells the secret, so that it tops the players' journal. `to` may be a character's key."""
    # The GM has just said who is to know, which overrules the screen's Secret state.
    with record(replace(author, secret=False)) as recording:
        secret = author.campaign.entries.filter(key=key, undone_by=None).first()
        if secret is None or not secret.may_be_revealed:
            raise Refusal(gettext_noop("This entry is not a standing secret."))
        player = author.campaign.characters.filter(key=to, is_player=True).first()
        if to != EVERYONE and player is None:
            raise Refusal(gettext_noop("That character is no longer in the campaign."))
        recording.use(secret, *([player] if player else []))
        if secret.revised_by_id:
            # Undoing a correction must not hand the players words that were taken out before they were told.
            recording.use(*author.campaign.entries.filter(pk__gt=secret.pk, facts__corrects=key, undone_by=None))
        who = player.who if player else None
        # Nor do they learn that it was corrected.
        for_gm, told = (each.model_copy(update={"corrected": 0}) for each in (secret.for_gm, secret.for_players))
        if secret.is_private:
            told = told.model_copy(update={"under": ""})  # Nor that there was a post for the GM alone.
        recording.facts = Reveal.quoting(for_gm, to=who, secret=key)
        recording.tell(Reveal.quoting(told, to=who), audience=to)
        if to == EVERYONE:
            revealed.send(Reveal, campaign=author.campaign, told=told)
    return recording.entry
