"""Plain values are put on a sheet all together, or not at all."""

from html import unescape

from campaign import health
from campaign.journal import invariants
from campaign.models import Carried, Character, Rating, Trait
from campaign.models.keys import new_key
from campaign.models.pages import unspoilt
from campaign.refusal import Invalid, Problems, Refusal, gettext_noop
from campaign.sheets import validation
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import Hold, Values, differences, values_of
from campaign.text.links import relinked, unlinked, written_links
from campaign.text.markdown import as_told, pieces, public, secret_passages

RATING_FIELDS = ("value", "current", "speciality")


def write_sheet(sheet: Sheet, changes: Values, *, for_player: bool = False) -> Values:
    """Write the changes and return those that were real. Call it inside `journal.record`, with a sheet read there.

    Raises `Invalid`, whose problems go by the names of `values_of`.
    """
    character, before = sheet.character, values_of(sheet, for_player=for_player)
    unknown = gettext_noop("The sheet has no field “%(name)s”.")
    validation.require({name: Refusal(unknown, name=name) for name in changes if name not in before})
    is_new = character.pk is None
    changed = real_changes(sheet, before, changes)
    if not changed and not is_new:
        return {}

    own = {name: value for name, value in changed.items() if "." not in name}
    if for_player and "description" in own:
        own["description"] = _with_secrets_kept(own["description"], character)
    for name, value in own.items():
        setattr(character, name, value)
    if not sheet.catalog.has_levels:
        # A sheet that was made under health levels keeps its marks if that rule is undone.
        character.bashing, character.aggravated, character.killed = 0, 0, False
    ratings, carried = _ratings(sheet, changed), _carried(sheet, changed)
    validation.require(validation.field_problems(character) | _rating_problems(ratings) | _hold_problems(changed))

    character.version = new_key()
    character.save(update_fields=None if is_new else [*own, *health.LEVELS_FIELDS, "version"])
    _save(ratings, carried, changed)
    try:
        invariants.check(for_player=for_player)
    except invariants.Broken as broken:
        raise Invalid({_value_name(each.row, each.field): each.refusal for each in broken.at_fault}) from None
    return changed


def _with_secrets_kept(typed: str, character: Character) -> str:
    """A player edits the description without its links' targets and its secret passages, and neither is lost.

    The passages follow what was typed, and the links that no longer have a place make one more.
    """
    if secret_passages(typed):
        hidden = gettext_noop(
            "You could no longer read a passage marked as secret. Reword it, or use your private notes."
        )
        raise Invalid({"description": Refusal(hidden)})
    # How a link of their own then read would tell whether they had guessed a secret title.
    typed, shown = unlinked(typed), public(character.description)
    linked = relinked(typed, unspoilt(shown, character.campaign_id))
    # Inside code or an address, a link would be printed with its target.
    text = linked if _as_received(linked) == _as_received(typed) else typed
    aside = [f"%% {link} %%" for link in dict.fromkeys(written_links(shown)) if link not in text]
    return "\n\n".join([text, *aside, *secret_passages(character.description)])


def _as_received(text: str) -> tuple[str, str]:
    """Return what a player who can follow no link gets of it, in the editor and on the page."""
    return as_told(text), "".join(
        unescape(part) if isinstance(part, str) else part.label for part in pieces(text, "cut")
    )


def real_changes(sheet: Sheet, before: Values, changes: Values) -> Values:
    """Return what differs from `before`, and what follows from it."""
    wanted = _starting_full(sheet, changes) | changes if sheet.character.pk is None else changes
    changed = differences(before, wanted)
    changed |= _under_new_maximums(before, changed)
    return changed | health.following(before, changed) | _weapons_put_away(sheet, changed)


def _under_new_maximums(before: Values, changed: Values) -> Values:
    """What is left comes down with its maximum, unless it was itself changed."""
    gauges = (name for name in before if name.startswith("current."))
    maximums = {"vitality": "max_vitality"} | {name: name.replace("current.", "value.", 1) for name in gauges}
    return {
        name: maximum
        for name, of in maximums.items()
        if name not in changed and isinstance(maximum := changed.get(of), int) and 0 <= maximum < before[name]
    }


def _starting_full(sheet: Sheet, changes: Values) -> Values:
    full = {"vitality": changes.get("max_vitality", sheet.character.max_vitality)}
    for trait, value, _, _ in sheet.gauges:
        if trait.starts_full:
            full[f"current.{trait.key}"] = changes.get(f"value.{trait.key}", value)
    return full


def _weapons_put_away(sheet: Sheet, changed: Values) -> Values:
    """Taking a weapon in hand puts away the one that was there."""
    weapons = [f"gear.{key}" for key, gear in sheet.catalog.gear.items() if gear.is_weapon]
    if not any(changed.get(name) == Hold.READIED for name in weapons):
        return {}
    in_hand = (f"gear.{gear.key}" for gear, readied in sheet.items if readied and gear.is_weapon)
    return {name: Hold.CARRIED for name in in_hand if name not in changed}


def _ratings(sheet: Sheet, changed: Values) -> list[Rating]:
    """Return the ratings that change, unsaved."""
    stored = dict(Rating.objects.filter(character__in=[sheet.character.pk]).values_list("trait", "pk"))
    ratings = []
    for key, trait in sheet.catalog.traits.items():
        if new := {field: changed[f"{field}.{key}"] for field in RATING_FIELDS if f"{field}.{key}" in changed}:
            rating = Rating(pk=stored.get(trait.pk), character=sheet.character, **(sheet.score(trait)._asdict() | new))
            # Points or a speciality where none belong are not on the form, so the GM could not remove them.
            rating.current = rating.current if trait.is_gauge else 0
            rating.speciality = rating.speciality if trait.kind == Trait.Kind.SKILL else ""
            rating._state.adding = rating.pk is None
            ratings.append(rating)
    return ratings


def _carried(sheet: Sheet, changed: Values) -> dict[str, Carried]:
    """Return the carried items that change or are dropped, by the names of their values."""
    stored = {row.gear_id: row for row in Carried.objects.filter(character__in=[sheet.character.pk])}
    rows = {}
    for key, gear in sheet.catalog.gear.items():
        name = f"gear.{key}"
        if name in changed:
            row = rows[name] = stored.get(gear.pk) or Carried()
            row.character, row.gear = sheet.character, gear
            row.readied = changed[name] == Hold.READIED
    return rows


def _value_name(row: object, field: str) -> str:
    if isinstance(row, Rating):
        return f"{field}.{row.trait.key}"
    return f"gear.{row.gear.key}" if isinstance(row, Carried) else field


def _rating_problems(ratings: list[Rating]) -> Problems:
    return {
        _value_name(rating, field): problem
        for rating in ratings
        for field, problem in validation.field_problems(rating).items()
    }


def _hold_problems(changed: Values) -> Problems:
    holds = (Hold.NONE, Hold.CARRIED, Hold.READIED)
    unknown = [name for name, hold in changed.items() if name.startswith("gear.") and hold not in holds]
    return dict.fromkeys(unknown, Refusal(gettext_noop("Say whether this item is carried.")))


def _save(ratings: list[Rating], carried: dict[str, Carried], changed: Values) -> None:
    for rating in ratings:
        if rating.pk:
            rating.save()
    Rating.objects.bulk_create([rating for rating in ratings if not rating.pk])
    for name, row in carried.items():
        if changed[name] == Hold.NONE:
            row.delete()
        else:
            row.save()
