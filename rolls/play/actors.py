"""Between the database's rows and the plain values that the rules work on."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from campaign.models import Character, Condition, Gear, Rating
from campaign.sheets.catalog import Catalog
from campaign.sheets.experience import is_experience
from campaign.sheets.sheet import Score, Sheet
from campaign.sheets.values import differences
from campaign.stored import Names
from rolls.models import HouseRules
from rolls.play.copies import set_hidden
from rolls.rules.combat.mobs import mob_name
from rolls.rules.health.levels import STAMINA, Levels
from rolls.rules.health.vitality import Vitality
from rolls.rules.state import Actor, ConditionFigures, Game, Gauge, TraitFigures, WeaponFigures

_OF_A_CONDITION = [name for name in ConditionFigures._fields if name != "key"]


def game_of(rules: HouseRules, catalog: Catalog) -> Game:
    chosen = (rules.initiative_first_id, rules.initiative_second_id)
    pair = zip(chosen, catalog.starter.initiative, strict=True)
    return Game(
        actions=rules.actions,
        magic=rules.magic,
        traits={
            key: TraitFigures(
                key, Names(**trait.names), trait.kind, trait.retired, trait.starts_full, trait.maximum, trait.refills
            )
            for key, trait in catalog.traits.items()
        },
        initiative=tuple(catalog.trait_by_id[pk].key if pk else usual for pk, usual in pair),
        dodge=catalog.starter.dodge,
        good_hits=rules.good_hits,
        paradox=rules.paradox,
        prices=rules.prices,
        rest_vitality=rules.rest_vitality,
        wounds=Levels if rules.has_levels else Vitality,
        rolls_initiative=rules.initiative == rules.Initiative.ROLLED,
    )


def weapons_of(catalog: Catalog) -> dict[str, WeaponFigures]:
    return {key: _weapon(gear, catalog) for key, gear in catalog.gear.items()}


def actor_of(sheet: Sheet, weapons: dict[str, WeaponFigures], rules: HouseRules) -> Actor:
    character, gauges = sheet.character, map(sheet.score, sheet.catalog.gauges)
    figures = character.vitality, character.max_vitality, sheet.protection, rules.spares(character)
    actor = Actor(
        key=character.key,
        name=character.name,
        vitality=Vitality(*figures, feels_wounds=rules.wound_penalties),
        ratings=sheet.values,
        gauges={score.trait.key: _gauge(score) for score in gauges},
        weapons=tuple(weapons[gear.key] for gear in sheet.weapons),
        weapon=weapons[sheet.weapon.key],
        conditions=tuple(ConditionFigures(*attrgetter(*ConditionFigures._fields)(row)) for row in sheet.conditions),
        specialities=sheet.specialities,
        entelechie=character.entelechie,
        is_player=character.is_player,
        hidden=character.hidden,
        in_scene=character.in_scene,
        shows_vitality=character.shows_vitality,
        mob=mob_name(character.name) if character.copy_of_id else "",
        figure=character.figure,
        rated=frozenset(differences(sheet.catalog.defaults, sheet.values) if character.figure else ()),
    )
    if not rules.has_levels:
        return actor
    return replace(
        actor,
        vitality=Levels(
            *figures,
            bashing=character.bashing,
            aggravated=character.aggravated,
            stamina=actor.alone(STAMINA),
            soaks=character.soaks,
        ),
    )


def save_actors(changes: Sequence[tuple[Sheet, Actor, Actor]]) -> None:
    """Each sheet comes with its actor as stored, and as it now is. Call it inside `journal.record`.

    What a new round changes for every fighter is written together.
    """
    characters: list[Character] = []
    added, counted, lifted = list[Condition](), list[Condition](), list[Condition]()
    for sheet, stored, actor in changes:
        character, rows = sheet.character, {row.key: row for row in sheet.conditions}
        set_hidden(character, hidden=actor.hidden)
        _save_scores_and_weapon(sheet, stored, actor)
        if (actor.vitality, actor.entelechie, actor.in_scene) != (stored.vitality, stored.entelechie, stored.in_scene):
            character.vitality, character.entelechie = actor.vitality.points, actor.entelechie
            character.in_scene = actor.in_scene
            track = actor.vitality.track
            character.bashing, character.aggravated = (track.bashing, track.aggravated) if track else (0, 0)
            character.killed = bool(track) and actor.vitality.word == "dead"
            characters.append(character)
        for condition in actor.conditions:
            row = rows.pop(condition.key, None) or Condition(character=character)
            if condition not in stored.conditions:
                for name in _OF_A_CONDITION:
                    setattr(row, name, getattr(condition, name))
                (counted if row.pk else added).append(row)
        lifted += rows.values()
    Character.save_all(characters, ("vitality", "bashing", "aggravated", "killed", "entelechie", "in_scene"))
    Condition.save_all(counted, _OF_A_CONDITION)
    Condition.objects.bulk_create(added)
    Condition.delete_all(lifted)


def _save_scores_and_weapon(sheet: Sheet, stored: Actor, actor: Actor) -> None:
    character = sheet.character
    scores = {key: (0, value) for key, value in actor.ratings.items() if value != stored.ratings[key]}
    scores |= {key: gauge for key, gauge in actor.gauges.items() if gauge != stored.gauges[key]}
    for key, score in scores.items():
        row = {"character": character, "trait": sheet.catalog.traits[key]}
        rating = Rating.objects.filter(**row).first() or Rating(**row)
        rating.current, rating.value = score
        rating.save()
    if actor.weapon != stored.weapon:
        for carried in character.carried.filter(gear__kind=Gear.Kind.WEAPON):
            carried.readied = sheet.catalog.gear_by_id[carried.gear_id].key == actor.weapon.key
            carried.save(update_fields=["readied"])


def _gauge(score: Score) -> Gauge:
    return Gauge(score.current, score.trait.maximum if is_experience(score.trait) else score.value)


def _weapon(gear: Gear, catalog: Catalog) -> WeaponFigures:
    skill = [catalog.trait_by_id[gear.skill_id].key] if gear.skill_id else []
    traits = tuple(dict.fromkeys([*catalog.starter.attack, *skill]))
    pool = gear.damage_pool if catalog.has_levels and gear.is_weapon else None
    return WeaponFigures(gear.key, Names(**gear.names), gear.dice, traits, gear.unparriable, pool)
