"""The date in the game is free words. Nothing reads any meaning into them."""

from campaign import journal, limits
from campaign.codex.entries import Dated
from campaign.journal.recorder import require_open
from campaign.models import Campaign
from campaign.refusal import Refusal, gettext_noop


def foresee(campaign: Campaign, date: str, *, secret: bool) -> str:
    """Return the date as it would be kept, or refuse."""
    date = " ".join(date.split())
    require_open(secret)
    if len(date) > limits.NAME:
        raise Refusal(gettext_noop("A date holds at most %(limit)s characters."), limit=limits.NAME)
    if Campaign.objects.filter(pk=campaign.pk, date=date).exists():
        raise Refusal(gettext_noop("That is already the date."))
    return date


def set_date(author: journal.Author, date: str) -> None:
    with journal.record(author) as recording:
        campaign = Campaign.objects.get(pk=author.campaign.pk)
        campaign.date = foresee(campaign, date, secret=author.secret)
        campaign.save(update_fields=["date"])
        recording.facts = facts = Dated(date=campaign.date)
        recording.tell(facts)
