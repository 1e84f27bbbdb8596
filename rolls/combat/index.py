"""Naming a copy that outlived its fight makes a character of it, whom the party then meets."""

from campaign.journal.followers import Touched, follower
from campaign.models import Character
from rolls.play.copies import put_away
from rolls.play.table import Table


@follower({Character: "name"})
def keep_the_named(touched: Touched) -> None:
    renamed = [key for key in touched.keys if touched.by_act and "name" in touched.before[key]]
    if renamed and (copies := touched.rows.filter(key__in=renamed, copy_of__isnull=False)).exists():
        put_away(copies.exclude(key__in=Table(touched.campaign).now.actors), lingering=renamed)
