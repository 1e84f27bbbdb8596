from campaign.journal.recorder import Author, record
from campaign.models import Entry
from campaign.models.facts import Facts, Group, Quote
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json, Who


class Reveal(Quote):
    KIND, GROUP, TOLD = "reveal", Group.REVEALS, True
    FORMAT = 2

    to: Who | None = None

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


def reveal(author: Author, key: str, to: str = EVERYONE) -> Entry:
    """A new entry tells the secret, so that it tops the players' journal. `to` may be a character's key."""
    with record(author) as recording:
        secret = author.campaign.entries.filter(key=key, undone_by=None).first()
        if secret is None or not secret.is_secret:
            raise Refusal(gettext_noop("This entry is not a standing secret."))
        player = author.campaign.characters.filter(key=to, is_player=True).first()
        if to != EVERYONE and player is None:
            raise Refusal(gettext_noop("That character is no longer in the campaign."))
        recording.use(secret, *([player] if player else []))
        who = player.who if player else None
        recording.facts = Reveal.quoting(secret.for_gm, to=who)
        recording.tell(Reveal.quoting(secret.for_players, to=who), audience=to)
    return recording.entry
