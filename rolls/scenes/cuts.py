"""A cut from one half of the party to the other takes several acts, and its heroes may come on before their scene."""

from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.utils import timezone

from campaign.models import Campaign, Change, Character
from campaign.models.journalled import Journalled

# Talk leaves no entry, so only the clock tells a hero who passed through a scene from one who took part in it.
PASSING = timedelta(minutes=1)
# This is the kind of the entries in which characters come and go.
_COMINGS = "scene"


def gained_in_passing(campaign: Campaign, model: type[Journalled]) -> Any:
    """Return the rows that were made as heroes came on a moment ago, if nothing has been played since."""
    newest = campaign.entries.filter(undoable=True, undone_by=None).order_by("-pk").only("kind", "created")[:20]
    comings = list(takewhile(lambda each: each.kind == _COMINGS and timezone.now() - each.created < PASSING, newest))
    heroes = Character.objects.filter(campaign=campaign, is_player=True).values("pk")
    arrivals = Change.objects.filter(entry__in=comings, model=Character._meta.label_lower, row__in=heroes)
    made = Change.objects.filter(entry__in=arrivals.values("entry"), model=model._meta.label_lower)
    return model._default_manager.filter(pk__in=made.values("row"))
