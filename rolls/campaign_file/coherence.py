"""What must hold between the parts of a campaign file, once each has the right shape."""

from collections import Counter
from collections.abc import Container
from typing import Any

from campaign import dice, limits
from campaign.models import Campaign
from campaign.models.gear import BARE_HANDS
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.new_campaign import starter_traits
from campaign.starters import STARTERS
from rolls.campaign_file import layout
from rolls.campaign_file.shapes import Misfit

Part = dict[str, Any]
Step = str | int

# Audiences and addresses use these words where a key could stand.
_RESERVED = (EVERYONE, GM_ONLY, "new", "import")
_TOO_MANY = gettext_noop("There are more than %(limit)s of these.")


def verify(file: Part) -> None:
    traits, gear, characters, _, entries = (
        _by_key(file[name], "key", name) for name in ("traits", "gear", "characters", "fights", "journal")
    )
    _verify_traits(file, traits)
    _verify_gear(gear, traits)
    _verify_cast(characters)
    for place, character in enumerate(file["characters"]):
        _verify_sheet(character, traits, gear, "characters", place)
    _verify_fights(file["fights"], characters, entries)
    later_undos: set[str] = set()
    for place, entry in reversed(list(enumerate(file["journal"]))):
        _refer(entry["undone_by"], later_undos, "journal", place, "undone_by")
        if entry["kind"] == "undo":
            later_undos.add(entry["key"])


def _by_key(rows: list[Part], member: str, *path: Step) -> dict[str, Part]:
    found = {}
    for place, row in enumerate(rows):
        if row[member] in found or row[member] in _RESERVED:
            raise Misfit(gettext_noop("The key “%(key)s” is already in use."), key=row[member]).at(*path, place, member)
        found[row[member]] = row
    return found


def _refer(key: str | None, known: Container[str], *path: Step) -> None:
    if key is not None and key not in known:
        raise Misfit(gettext_noop("“%(key)s” is the key of nothing that can stand here."), key=key).at(*path)


def _within(value: int, lowest: int, highest: int, *path: Step) -> None:
    if not lowest <= value <= highest:
        message = gettext_noop("A whole number from %(lowest)s to %(highest)s is expected here.")
        raise Misfit(message, lowest=lowest, highest=highest).at(*path)


def _at_most(count: int, limit: int, *path: Step) -> None:
    if count > limit:
        raise Misfit(_TOO_MANY, limit=limit).at(*path)


def _needed(key: str, where: str) -> Misfit:
    return Misfit(gettext_noop("The rules need “%(key)s”, in use and as in the starter set."), key=key).at(where)


def _verify_traits(file: Part, traits: dict[str, Part]) -> None:
    for place, trait in enumerate(file["traits"]):
        _within(trait["maximum"], trait["minimum"], limits.RATING, "traits", place, "maximum")
        _within(trait["start"] or trait["minimum"], trait["minimum"], trait["maximum"], "traits", place, "start")
    starter = STARTERS[file["system"]]
    for usual in starter_traits(Campaign(system=file["system"])):
        if usual.key in (*starter.initiative, *starter.attack, *starter.dodge):
            trait = traits.get(usual.key)
            regrouped = trait and usual.group in starter.action and trait["group"] != usual.group
            if not trait or trait["retired"] or trait["kind"] != usual.kind or regrouped:
                raise _needed(usual.key, "traits")
    rolled = [key for key, trait in traits.items() if trait["kind"] in ("attribute", "skill")]
    for name in layout.INITIATIVE:
        _refer(file["house_rules"][name], rolled, "house_rules", name)


def _verify_gear(gear: dict[str, Part], traits: dict[str, Part]) -> None:
    hands = gear.get(BARE_HANDS)
    if not hands or hands["retired"] or hands["kind"] != "weapon":
        raise _needed(BARE_HANDS, "gear")
    skills = {key for key, trait in traits.items() if trait["kind"] == "skill"}
    for place, item in enumerate(gear.values()):
        _refer(item["skill"], skills, "gear", place, "skill")
        if item["dice"] or item["kind"] == "weapon":
            try:
                dice.parse(item["dice"])
            except Refusal as refusal:
                raise Misfit(refusal.message, **refusal.details).at("gear", place, "dice") from None


def _verify_cast(characters: dict[str, Part]) -> None:
    spent = sum(bool(each["archived"] and each["copy_of"]) for each in characters.values())
    _at_most(len(characters) - spent, limits.CHARACTERS, "characters")
    originals = {key for key, each in characters.items() if not each["copy_of"]}
    for place, character in enumerate(characters.values()):
        _refer(character["copy_of"], originals, "characters", place, "copy_of")


def _verify_sheet(character: Part, traits: dict[str, Part], gear: dict[str, Part], *path: Step) -> None:
    _within(character["vitality"], 0, character["max_vitality"], *path, "vitality")
    if character["is_player"] and character["hidden"]:
        raise Misfit(gettext_noop("A player character cannot be hidden.")).at(*path, "hidden")
    for place, (key, rating) in enumerate(_by_key(character["ratings"], "trait", *path, "ratings").items()):
        _refer(key, traits, *path, "ratings", place, "trait")
        _within(rating["value"], traits[key]["minimum"], traits[key]["maximum"], *path, "ratings", place, "value")
        if traits[key]["kind"] == "gauge":
            _within(rating["current"], 0, rating["value"], *path, "ratings", place, "current")
    carried = _by_key(character["carried"], "gear", *path, "carried")
    for place, key in enumerate(carried):
        _refer(key, gear, *path, "carried", place, "gear")
    if sum(item["readied"] and gear[key]["kind"] == "weapon" for key, item in carried.items()) > 1:
        raise Misfit(gettext_noop("Only one weapon can be in hand.")).at(*path, "carried")
    _by_key(character["conditions"], "key", *path, "conditions")


def _verify_fights(fights: list[Part], characters: Container[str], entries: Container[str]) -> None:
    statuses: Counter[str] = Counter()
    for place, fight in enumerate(fights):
        statuses[fight["status"]] += 1
        _at_most(statuses["prepared"], limits.PREPARED_FIGHTS, "fights", place, "status")
        if statuses["running"] > 1:
            raise Misfit(gettext_noop("Only one fight can be running.")).at("fights", place, "status")
        _refer(fight["started_by"], entries, "fights", place, "started_by")
        for rank, recruit in enumerate(fight["roster"]):
            _refer(recruit["key"], characters, "fights", place, "roster", rank, "key")
        path: tuple[Step, ...] = ("fights", place, "order", "fighters")
        fighters = _by_key(fight["order"]["fighters"] if fight["order"] else [], "key", *path)
        for rank, (key, fighter) in enumerate(fighters.items()):
            _refer(key, characters, *path, rank, "key")
            if fighter["stood"] and not fighter["present"]:
                raise Misfit(gettext_noop("A fighter who has left cannot hold the turn.")).at(*path, rank, "stood")
        _at_most(sum(fighter["present"] for fighter in fighters.values()), limits.FIGHTERS, *path)
