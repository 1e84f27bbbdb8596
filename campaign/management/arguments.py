from django.contrib.auth.models import User
from django.core.management import CommandError

from campaign.models import Campaign
from campaign.names import fold


def campaign_named(wanted: str) -> Campaign:
    """Find a campaign by its key or, failing that, its name."""
    campaigns = list(Campaign.objects.order_by("name"))
    found = [each for each in campaigns if each.key == wanted]
    found = found or [each for each in campaigns if fold(each.name) == fold(wanted)]
    if not found:
        known = ", ".join(f"{each.key} ({each.name!r})" for each in campaigns) or "none"
        raise CommandError(f"No campaign has the key or name {wanted!r}. Those on this server: {known}.")
    if len(found) > 1:
        keys = ", ".join(each.key for each in found)
        raise CommandError(f"{len(found)} campaigns are named {wanted!r}. Give one of their keys: {keys}.")
    return found[0]


def account_named(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise CommandError(f"There is no account named {name!r}. Create it first, in the app or by createsuperuser.")
    return user
