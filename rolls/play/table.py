from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from campaign import limits
from campaign.models import Campaign, Character, Trait, direct
from campaign.names import sort_key
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.sheets.shelf import Shelf
from rolls.models import Fight, HouseRules
from rolls.play.battle import Battle


class Listed(NamedTuple):
    """A character in brief: enough to choose among two thousand without loading their sheets."""

    key: str
    name: str
    is_player: bool
    in_scene: bool
    hidden: bool
    vitality: int
    copy_of: int | None


class Table:
    """A campaign as it stands, loaded as it is needed. To change it, make the table inside `journal.record`."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._sheets: dict[str, Sheet] = {}

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.campaign)

    @cached_property
    def catalog(self) -> Catalog:
        return self.shelf.get("catalog", lambda: Catalog(self.campaign))

    @cached_property
    def rules(self) -> HouseRules:
        return self.shelf.get("rules", lambda: HouseRules.of(self.campaign))

    @cached_property
    def cast(self) -> list[Listed]:
        """The party, then the NPCs, by name."""
        rows = Character.objects.filter(campaign=self.campaign, archived=False).values_list(*Listed._fields)
        return sorted(map(Listed._make, rows), key=lambda one: (not one.is_player, sort_key(one.name), one.key))

    @property
    def party(self) -> list[Listed]:
        """Those who are here tonight."""
        return [one for one in self.cast if one.is_player and one.in_scene]

    @cached_property
    def battle(self) -> Battle | None:
        running = direct.select(Fight, "campaign_id = %s AND status = 'running'", self.campaign.pk)
        return self.battle_of(running[0]) if running else None

    @property
    def fighter_keys(self) -> set[str]:
        """Hidden ones included: the players' order is `Battle.players_order`."""
        return self.battle.order.present_keys if self.battle else set()

    def battle_of(self, fight: Fight) -> Battle:
        return Battle(fight, self.found(fighter.key for fighter in fight.order.fighters), self.initiative_traits)

    def running_battle(self) -> Battle:
        if self.battle is None:
            raise Refusal(gettext_noop("No fight is running."))
        return self.battle

    @property
    def initiative_traits(self) -> list[Trait]:
        chosen = (self.rules.initiative_first_id, self.rules.initiative_second_id)
        return [
            self.catalog.trait_by_id[trait_id] if trait_id else self.catalog.traits[usual]
            for trait_id, usual in zip(chosen, self.catalog.starter.initiative, strict=True)
        ]

    def found(self, keys: Iterable[str]) -> list[Sheet]:
        """The sheets of those who are still in the campaign."""
        wanted = list(dict.fromkeys(keys))
        if missing := [key for key in wanted if key not in self._sheets]:
            among = f"campaign_id = %s AND NOT archived AND key IN {direct.marks(missing)}"
            characters = direct.select(Character, among, self.campaign.pk, *missing)
            for character in characters:
                character.campaign = self.campaign
            self._sheets.update({sheet.key: sheet for sheet in sheets_of(characters, self.catalog, self.shelf)})
        return [self._sheets[key] for key in wanted if key in self._sheets]

    def sheets(self, keys: Iterable[str]) -> list[Sheet]:
        wanted = dict.fromkeys(keys)
        sheets = self.found(wanted)
        if len(sheets) < len(wanted):
            raise Refusal(gettext_noop("That character is no longer in the campaign."))
        return sheets

    def chosen(self, keys: Sequence[str]) -> list[Sheet]:
        """Those whom one entry is about."""
        if not 1 <= len(keys) <= limits.PARTICIPANTS:
            raise Refusal(gettext_noop("Choose from 1 to %(limit)s characters."), limit=limits.PARTICIPANTS)
        return self.sheets(keys)

    def sheet(self, key: str) -> Sheet:
        return self.sheets([key])[0]

    def trait(self, key: str) -> Trait:
        if key not in self.catalog.traits:
            raise Refusal(gettext_noop("That trait is not in this campaign."))
        return self.catalog.traits[key]
