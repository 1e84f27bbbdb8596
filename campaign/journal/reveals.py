from campaign.journal.recorder import Author, record
from campaign.models import Entry
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop


def reveal(author: Author, key: str, to: str = EVERYONE) -> Entry:
    """A new entry tells the secret, so that it tops the players' journal. `to` may be a character's key."""
    with record(author, "reveal") as recording:
        secret = author.campaign.entries.filter(key=key, undone_by=None).first()
        if secret is None or not secret.is_secret:
            raise Refusal(gettext_noop("This entry is not a standing secret."))
        player = author.campaign.characters.filter(key=to, is_player=True).first()
        if to != EVERYONE and player is None:
            raise Refusal(gettext_noop("That character is no longer in the campaign."))
        recording.use(secret, *([player] if player else []))
        common = {"kind": secret.kind, "format": secret.format, "to": player and {"key": to, "name": player.name}}
        recording.facts = common | _result(secret.facts) | {"of": secret.facts}
        recording.tell(common | _result(secret.told) | {"of": secret.told}, audience=to)
    return recording.entry


def _result(facts: dict[str, object] | None) -> dict[str, object]:
    return {name: value for name, value in (facts or {}).items() if name in ("outcome", "score")}
