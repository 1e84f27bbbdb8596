"""All that a seat is sent. Nothing here may depend on what is hidden from the players."""

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import get_language

from campaign.access.seats import Visit
from campaign.codex.drawing import own_description, with_links
from campaign.codex.sections import NEWEST
from campaign.codex.viewers import Viewer
from campaign.journal.readers import Reader, seat_window
from campaign.live.regions import Moment, Part, Regions
from campaign.memo import Memo
from campaign.sheets.sheet import Sheet
from rolls.clues.services import Learnt, known_to
from rolls.play.drawing import draw, gathered, shared_table
from rolls.play.table import Table
from rolls.player import results
from rolls.post.parts import waiting_region

# A wound or a turn leaves a sheet as it is. Not drawing five again saves 25 ms of an attack's update.
_sheets = Memo[str](512)


def seat_regions(moment: Moment, visit: Visit) -> Regions:
    language = get_language()
    own = moment.while_unchanged(("seat", visit.seat.pk, visit.preview, language), lambda: _of_table(moment, visit))
    entries = seat_window(moment, Reader(character=visit.character_key))
    journal: list[Part] = [(entry.key, entry.html) for entry in entries]

    def clues() -> list[Learnt]:
        key = visit.character_key
        return moment.while_story_stands(("clues", key), lambda: known_to(moment.campaign, key, NEWEST))

    def linked(text: str, entry: str) -> str:
        return moment.while_story_stands(
            (visit.seat.key, "recap", entry, text), lambda: with_links(text, Viewer.at(visit.seat), entry)
        )

    # The result goes first, since a page takes the regions in this order.
    if visit.character_key:
        newest = results.for_a_phone(entries, clues, linked)
    else:
        newest = results.for_the_shared_screen(entries, clues)
    return (
        newest
        | own
        | waiting_region(moment, is_gm=False)
        | {"journal": journal or [draw("hint", "player/regions.html#no-entries", {})]}
    )


def _of_table(moment: Moment, visit: Visit) -> Regions:
    table, key = shared_table(moment), visit.character_key
    shared = moment.once(("for_table", get_language()), lambda: gathered("for_table", table))
    regions = shared | {name: [part for part in shared[name] if part[0] != key] for name in ("party", "cast")}
    regions |= gathered("for_seat", table, visit)
    reader = (visit.seat.key, get_language())
    regions |= moment.while_story_stands(reader, lambda: gathered("for_story", table, visit))
    for sheet in table.found([key] if key else []):
        regions |= gathered("for_player", table, visit, sheet)
    return regions | {"scene": [], "cast": []} if table.is_elsewhere(key) else regions


def for_table(table: Table) -> Regions:
    # "What are my chances?" asks for itself again when these change.
    switches = repr((table.game.actions, table.game.magic, table.game.paradox, table.rules.players_see_odds))
    return {
        "campaign": [("name", format_html('<span data-part="name">{}</span>', table.campaign.name))],
        "rules": [("rules", format_html('<i data-part="rules" data-rules="{}"></i>', switches))],
    }


def for_player(table: Table, visit: Visit, sheet: Sheet) -> Regions:
    description = own_description(visit.seat, sheet.character)
    context = {"seat": visit.seat, "sheet": sheet, "description": description, "read_only": visit.preview}
    key = (visit.seat.key, visit.preview, get_language(), table.setting.stamp, sheet.contents, description)
    return {"sheet": [("sheet", _sheets.get(key, lambda: render_to_string("player/regions.html#sheet", context)))]}
