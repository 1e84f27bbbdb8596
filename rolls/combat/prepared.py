"""Fights prepared ahead. One that has been fought stays on the list, to be used again, but is no longer offered."""

from collections.abc import Sequence
from typing import Literal

from campaign import journal
from campaign.models import Campaign, Entry
from campaign.models.facts import Facts, Group
from campaign.names import sort_key
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Name, to_json
from rolls.combat import services
from rolls.models import Fight
from rolls.play.table import Table
from rolls.rules.initiative import PARTY
from rolls.rules.plans import Recruit
from rolls.scenes.services import find_scene


class PreparationEntry(Facts):
    KIND, GROUP = "fight", Group.FIGHTS

    did: Literal["prepare", "discard"]
    name: Name


def prepared(campaign: Campaign) -> list[Fight]:
    listed = Fight.objects.filter(campaign=campaign, status=Fight.Status.PREPARED)
    return sorted(listed, key=lambda fight: sort_key(fight.name))


def find(campaign: Campaign, key: str) -> Fight:
    found = Fight.objects.filter(campaign=campaign, status=Fight.Status.PREPARED, key=key).first()
    return or_refuse(found, gettext_noop("That fight is no longer prepared."))


def prepare(author: journal.Author, name: str, recruits: Sequence[Recruit], key: str = "", scene: str = "") -> Entry:
    """Only what differs from today's party is kept, so that whoever is in the scene on the day will fight."""
    if not name:
        raise Refusal(gettext_noop("Give the fight a name, to find it later."))
    with journal.record(author) as recording:
        table = Table(author.campaign)
        sheets = {sheet.key: sheet for sheet in table.sheets(recruit.key for recruit in recruits)}
        party = services.usual_party(table)
        roster = [each for each in recruits if each.key not in party or each.side not in (None, PARTY)]
        services.verify_roster(roster)
        fight = find(table.campaign, key) if key else Fight(campaign=table.campaign)
        heroes = {*party, *(each.key for each in fight.recruits if each.left_out)} - sheets.keys()
        roster += [Recruit(one.key, left_out=True) for one in table.listed(key=list(heroes))]
        services.verify_roster([Recruit(each.key) for each in roster])
        fight.name, fight.roster, fight.fought = name, to_json(list[Recruit], roster), False
        fight.scene = find_scene(table.campaign, scene) if scene else None
        fight.save()
        recording.use(*(sheet.character for sheet in table.sheets(each.key for each in roster)))
        recording.facts = PreparationEntry(did="prepare", name=name)
        recording.discard_if_unchanged()
    return recording.entry


def discard(author: journal.Author, key: str) -> Entry:
    with journal.record(author) as recording:
        fight = find(author.campaign, key)
        recording.facts = PreparationEntry(did="discard", name=fight.name)
        fight.delete()
    return recording.entry


def recruits_of(table: Table, fight: Fight) -> list[Recruit]:
    """Return the party in scene and the roster, less those who are left out or have since been archived."""
    known = {sheet.key for sheet in table.found(each.key for each in fight.recruits)}
    roster = [recruit for recruit in fight.recruits if recruit.key in known]
    listed = {recruit.key for recruit in roster}
    return [Recruit(key) for key in services.usual_party(table) if key not in listed] + [
        each for each in roster if not each.left_out
    ]


def start(author: journal.Author, key: str) -> Entry:
    fight = find(author.campaign, key)
    return services.start(author, recruits_of(Table(author.campaign), fight), fight.name)
