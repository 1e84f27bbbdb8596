from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import nsmallest
from string import ascii_letters, digits
from typing import Any, NamedTuple

from django.db.models import Q

from campaign.journal import Author, Recording
from campaign.memo import Memo
from campaign.models import Campaign, Character, Gear, Scene, Trait, direct
from campaign.names import fold, sort_key
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets.catalog import Catalog
from campaign.sheets.portraits import Face, face_of
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.stored import Names, Who
from rolls.models import Fight, HouseRules, Request, Task
from rolls.play.actors import actor_of, game_of, save_actors, weapons_of
from rolls.rules import initiative
from rolls.rules.combat import mobs
from rolls.rules.events import Event, Notice
from rolls.rules.state import Actor, Game, State, WeaponFigures

# A cast as small as a full fight's is read whole, which spares later queries. So is one of which many are wanted.
_FEW, _MANY = 80, 200
_PLAIN = frozenset(ascii_letters + digits)


class Listed(NamedTuple):
    """A character in brief: enough to choose among two thousand without loading their sheets."""

    key: str
    name: str
    is_player: bool
    in_scene: bool
    hidden: bool
    vitality: int
    copy_of: int | None
    pk: int
    away: bool
    killed: bool
    companion: bool
    captive: bool

    @property
    def who(self) -> Who:
        return Who(key=self.key, name=self.name)


def _in_order(rows: Iterable[Iterable[Any]]) -> list[Listed]:
    return sorted(map(Listed._make, rows), key=lambda one: (not one.is_player, sort_key(one.name), one.key))


class Setting(NamedTuple):
    """What play never changes. Any write to it renews the campaign's `stamp`, in the same transaction."""

    stamp: Hashable
    catalog: Catalog
    rules: HouseRules
    game: Game
    weapons: dict[str, WeaponFigures]

    @classmethod
    def load(cls, campaign: Campaign, stamp: Hashable) -> "Setting":
        catalog, rules = Catalog(campaign), HouseRules.of(campaign)
        return cls(stamp, catalog, rules, game_of(rules, catalog), weapons_of(catalog))


# Keeping the setting saves 9 ms of a key press's 56.
_settings = Memo[Setting](128)


class Table:
    """A campaign as it stands, loaded as it is needed. To change it, make the table inside `journal.record`.

    On a `secret` table, every plan is previewed and played as a secret.
    """

    def __init__(self, campaign: Campaign, *, secret: bool = False) -> None:
        self.campaign = campaign
        self.secret = secret
        self._sheets: dict[str, Sheet] = {}
        self._actors: dict[str, Actor] = {}
        self._by_initial: dict[str, list[Listed]] = {}

    @classmethod
    def of(cls, author: Author) -> "Table":
        return cls(author.campaign, secret=author.secret)

    @cached_property
    def setting(self) -> Setting:
        # Read now, not from `self.campaign`, which may have been loaded before the lock or before a write.
        stamp = tuple(direct.values(Campaign, "key stamp", id=self.campaign.pk))
        return _settings.get(stamp, lambda: Setting.load(self.campaign, stamp))

    @property
    def catalog(self) -> Catalog:
        return self.setting.catalog

    @property
    def rules(self) -> HouseRules:
        return self.setting.rules

    @cached_property
    def cast(self) -> list[Listed]:
        """Return the party, then the NPCs, by name."""
        return self.listed()

    def listed(self, **where: Any) -> list[Listed]:
        """Return a part of the cast, in the same order. `where` is as `direct` takes it."""
        where |= {"campaign_id": self.campaign.pk, "archived": False}
        return _in_order(direct.values(Character, " ".join(Listed._fields), **where))

    @cached_property
    def names(self) -> dict[int, str]:
        """Return the names of the cast by id. Reading them takes a sixth of the time that `cast` does."""
        where: dict[str, Any] = {"campaign_id": self.campaign.pk, "archived": False}
        rows = direct.values(Character, " ".join(Listed._fields), newest=_FEW + 1, **where)
        if rows[_FEW:]:
            return dict(direct.values(Character, "id name", **where))
        self.cast = _in_order(rows)
        return {one.pk: one.name for one in self.cast}

    def with_initial(self, initial: str) -> list[Listed]:
        """Return those whose folded name may start with this letter, and perhaps others."""
        if initial not in self._by_initial:
            others = _PLAIN - {initial, initial.upper()}
            ids = {pk for pk, name in self.names.items() if not initial or name[:1] not in others}
            cast = self.cast if len(self.names) <= _FEW or len(ids) > _MANY else self.listed(id=list(ids))
            self._by_initial[initial] = [one for one in cast if one.pk in ids]
        return self._by_initial[initial]

    def at_hand_and(self, most: int, holding: str = "", keys: Iterable[str] = ()) -> tuple[list[Listed], int]:
        """Return those at hand, those with these keys, and the first so many others whose names hold some letters.

        The number of such others who are left out comes second.
        """
        taken, wanted = {one.pk: one for one in self.at_hand + self.listed(key=list(keys))}, fold(holding)
        others = [pk for pk, name in self.names.items() if pk not in taken and (not wanted or wanted in fold(name))]
        first = nsmallest(most, others, key=lambda pk: sort_key(self.names[pk]))
        return _in_order([*taken.values(), *self.listed(id=first)]), len(others) - len(first)

    @cached_property
    def at_hand(self) -> list[Listed]:
        """Return the cast less the NPCs who wait off stage, who are most of a long campaign's."""
        fighters = self.fighter_keys
        if "cast" in vars(self):
            return [one for one in self.cast if one.is_player or one.in_scene or one.copy_of or one.key in fighters]
        wanted = Q(is_player=True) | Q(in_scene=True) | Q(copy_of__isnull=False) | Q(key__in=fighters)
        return _in_order(self.campaign.characters.filter(wanted, archived=False).values_list(*Listed._fields))

    @property
    def players(self) -> list[Listed]:
        return [one for one in self.at_hand if one.is_player]

    @property
    def party(self) -> list[Listed]:
        """Return the heroes who are here tonight."""
        return [one for one in self.players if one.in_scene]

    @property
    def absent(self) -> list[Listed]:
        """Return the living heroes who are not in the scene."""
        return [one for one in self.players if not one.in_scene and self.rules.is_alive(one)]

    @property
    def companions(self) -> list[Listed]:
        """Return the living NPCs who travel with the party, and are here."""
        here = (one for one in self.at_hand if one.companion and one.in_scene and not one.is_player)
        return [one for one in here if self.rules.is_alive(one)]

    @property
    def able_party(self) -> list[str]:
        """Return the keys of those of the party who are neither down nor dead."""
        return [one.key for one in self.party if one.vitality]

    @property
    def in_view(self) -> list[Listed]:
        """Return those whom the players see at the table."""
        fighters = self.fighter_keys
        return [one for one in self.at_hand if not one.hidden and (one.in_scene or one.key in fighters)]

    def is_elsewhere(self, key: str) -> bool:
        """The shared screen, which has no key, never is."""
        return key not in self.fighter_keys and any(one.key == key and not one.in_scene for one in self.players)

    def has_magic(self, *, for_gm: bool) -> bool:
        """A game with no sphere has magic once someone can cast. For the players, only a hero counts."""
        casters = self.campaign.casters if for_gm else self.campaign.casters.filter(is_player=True)
        return bool(self.catalog.traits_of(Trait.Kind.SPHERE)) or casters.exists()

    def face(self, key: str) -> Face:
        return face_of(self.sheet(key), [one.pk for one in self.players])

    @property
    def game(self) -> Game:
        return self.setting.game

    @cached_property
    def requests(self) -> list[Request]:
        """Return the requests whose card is on some player's page."""
        shown = Request.objects.filter(campaign=self.campaign).exclude(players="")
        shown = shown.exclude(character__archived=True, status=Request.Status.ASKED)
        return list(shown.select_related("character"))

    @cached_property
    def _waiting(self) -> bool:
        """Every roll asks, and mostly nothing waits."""
        return bool(direct.values(Request, "id", campaign_id=self.campaign.pk, status=Request.OPEN))

    @property
    def open_requests(self) -> list[Request]:
        return [request for request in self.requests if request.is_open] if self._waiting else []

    @cached_property
    def fight(self) -> Fight | None:
        return next(iter(direct.select(Fight, campaign_id=self.campaign.pk, status="running")), None)

    @cached_property
    def ambushes(self) -> set[tuple[int | None, str]]:
        """Return the id of a scene, with the key of each foe whom one of its prepared fights hides."""
        prepared = Fight.objects.filter(campaign=self.campaign, status=Fight.Status.PREPARED)
        return {(fight.scene_id, each.key) for fight in prepared for each in fight.recruits if each.hidden}

    @cached_property
    def scene(self) -> Scene | None:
        return self.campaign.scenes.filter(status=Scene.Status.PLAYING).first()

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """Return the tasks that the GM has not put away, oldest first."""
        return {task.key: task for task in direct.select(Task, campaign_id=self.campaign.pk, put_away=False)}

    def running_fight(self) -> Fight:
        return or_refuse(self.fight, gettext_noop("No fight is running."))

    @property
    def fighter_keys(self) -> set[str]:
        """Return the keys of all the fighters, the hidden ones included."""
        return self.now.order.present_keys if self.now.order else set()

    @cached_property
    def now(self) -> State:
        """Return the fight and its fighters. The stored order is settled against their sheets as they are."""
        order = self.fight.order if self.fight else None
        tasks = {key: task.figures for key, task in self.tasks.items()}
        return State(self.game, self._stored_actors(self._ever_fighting), order, tasks).settled()

    def state(self, keys: Iterable[str]) -> State:
        """Return `now` with these characters added."""
        stored = self._stored_actors([*self._ever_fighting, *keys])
        return replace(self.now, actors=stored | dict(self.now.actors))

    def named(self, keys: Sequence[str]) -> tuple[str, ...]:
        """Return these keys, with that of a mob replaced by those of its able members."""
        return mobs.named_by(self.now, keys) if any(map(mobs.is_mob_key, keys)) else tuple(keys)

    def save(self, state: State, events: list[Event], recording: Recording) -> State:
        """Save the state, and return it with the names that copies take when they appear.

        This table is then out of date.
        """
        pairs = ((sheet, self._actors[sheet.key], state.actors[sheet.key]) for sheet in self.sheets(state.actors))
        changes = [(sheet, stored, actor) for sheet, stored, actor in pairs if actor != stored]
        save_actors(changes)
        for sheet, _, _ in changes:
            state = state.changed(sheet.key, name=sheet.name)
        if self.fight and state.order and state.order != (before := self.fight.order):
            # An undo that brings one of these back must take this entry with it, or they would have lost a turn.
            archived = {one.key for one in before.present if one.key not in state.actors}
            dead = (one for one in before.present if one.key not in archived and not state.actors[one.key].alive)
            skipped = {one.key for one in dead if initiative.missed_a_turn(before, state.order, one)}
            fallen = {each.who.key for each in events if isinstance(each, Notice) and each.what in ("drops", "falls")}
            for key in sorted(archived | skipped | fallen):
                recording.claim(Character(key=key).ref)
            self.fight.order = state.order
            self.fight.save(update_fields=["state"])
        return state

    def rows_behind(self, keys: Iterable[str], events: list[Event]) -> list[Character | Trait | Gear]:
        """Return these characters, and the traits and gear that the events name."""
        named = {(names.fr, names.en) for event in events for names in event.find(Names)}
        catalog: list[Trait | Gear] = [*self.catalog.traits.values(), *self.catalog.gear.values()]
        return [
            *(row for row in catalog if (row.name_fr, row.name_en) in named),
            *(s.character for s in self.found(keys)),
        ]

    @cached_property
    def _ever_fighting(self) -> list[str]:
        return [fighter.key for fighter in self.fight.order.fighters] if self.fight else []

    def _stored_actors(self, keys: Iterable[str]) -> dict[str, Actor]:
        sheets = self.found(keys)
        new = (sheet for sheet in sheets if sheet.key not in self._actors)
        self._actors |= {sheet.key: actor_of(sheet, self.setting.weapons, self.rules) for sheet in new}
        return {sheet.key: self._actors[sheet.key] for sheet in sheets}

    def found(self, keys: Iterable[str]) -> list[Sheet]:
        """Return the sheets of those who are still in the campaign."""
        wanted = list(dict.fromkeys(keys))
        if missing := [key for key in wanted if key not in self._sheets]:
            characters = direct.select(Character, campaign_id=self.campaign.pk, archived=False, key=missing)
            for character in characters:
                character.campaign = self.campaign
            self._sheets.update({sheet.key: sheet for sheet in sheets_of(characters, self.catalog)})
        return [self._sheets[key] for key in wanted if key in self._sheets]

    def sheets(self, keys: Iterable[str]) -> list[Sheet]:
        wanted = dict.fromkeys(keys)
        sheets = self.found(wanted)
        if len(sheets) < len(wanted):
            raise Refusal(gettext_noop("That character is no longer in the campaign."))
        return sheets

    def sheet(self, key: str) -> Sheet:
        return self.sheets([key])[0]
