"""What a seat shows large of its newest entries, ready to be put in place. Entries come newest first."""

from collections.abc import Callable
from itertools import takewhile

from django.template.loader import render_to_string
from django.utils.html import format_html

from campaign.journal.readers import DrawnEntry
from campaign.live.regions import Part, Regions
from campaign.models.facts import Group, TakenBack
from rolls.clues.services import Learnt
from rolls.requests.asks import Answer

# Above so many characters, a result is drawn smaller.
CROWD = 5
# How many of the entries that close an evening a phone shows together.
MOST_AT_CLOSE = 5
# On the shared screen a roll makes way for the scene once so many entries have followed it.
ROLL_LASTS = 3


def for_a_phone(
    entries: list[DrawnEntry], clues: Callable[[], list[Learnt]], linked: Callable[[str, str], str]
) -> Regions:
    """Only the device knows whether its private messages have been read, so it gets a result for either case."""
    told = [entry for entry in entries if entry.kind not in ("recap", "date")]  # Both head the page.
    closed = bool(entries) and entries[0].kind == "recap"
    result = _result([entry for entry in told if not entry.is_private], closed=closed)
    once_read = _result(told, closed=closed)
    return {
        "result": _with_finds(result, clues),
        "result_once_read": _with_finds(once_read, clues) if any(entry.is_private for entry in once_read) else [],
        "recap": _recap(entries, linked),
    }


def _result(entries: list[DrawnEntry], *, closed: bool) -> list[DrawnEntry]:
    if entries and entries[0].kind == "stage":
        # The scene itself stands just above the result.
        return []
    if len(entries) < 2 or isinstance(entries[0].facts, TakenBack):
        # An undone entry stands alone, or the roll before it would pass for the one that was taken back.
        return entries[:1]
    newest, before = entries[:2]
    # The close of an evening is several entries, and the experience is not the last.
    closing = list(takewhile(lambda entry: entry.kind in ("gauge", "rest"), entries[:MOST_AT_CLOSE]))
    if closing and (closed or newest.kind == "rest"):
        return closing
    if not newest.holds_dice:
        # A roll outlasts one entry that is no roll.
        return [before, newest] if before.holds_dice else [newest]
    # A roll shows with the GM's reply, which is written just before it.
    is_reply = isinstance(before.facts, Answer) and before.facts.granted is None and not before.facts.aloud
    return [newest, before] if is_reply else [newest]


def _with_finds(result: list[DrawnEntry], clues: Callable[[], list[Learnt]]) -> list[Part]:
    searches = [entry.key for entry in result if entry.kind == "search"]
    count = sum(known.learnt_in in searches for known in clues()) if searches else 0
    found = [_part("found", {"count": count, "searches": searches})] if count else []
    # A search is drawn as a crowd is, to leave room for what it found.
    return [*(_told(entry, compact=entry.key in searches) for entry in result), *found]


def _recap(entries: list[DrawnEntry], linked: Callable[[str, str], str]) -> list[Part]:
    """The last recap heads the page, unfolded until play has moved on."""
    since = list(takewhile(lambda entry: entry.kind != "recap", entries))
    if len(since) == len(entries):
        return []
    moved_on = any(entry.holds_dice or entry.kind in ("stage", "fight") for entry in since)
    recap = entries[len(since)]
    text = linked(getattr(recap.facts, "text", ""), recap.key)
    return [_part("recap", {"recap": recap, "text": text, "moved_on": moved_on})]


def for_the_shared_screen(entries: list[DrawnEntry], clues: Callable[[], list[Learnt]]) -> Regions:
    """The clues that were just learnt, or else the last roll, with the newest entry as its caption."""
    if not entries:
        return {"result": [], "caption": [_part("hint", {})]}
    newest = entries[0]
    if isinstance(newest.facts, TakenBack):
        # Above these words, an older roll would pass for the one that was taken back.
        return {"result": [], "caption": [_told(newest)]}
    # A plain roll teaches no clue, so it never waits for them to be loaded.
    may_teach = newest.facts.GROUP is Group.CLUES
    learnt = [known.clue for known in clues() if known.learnt_in == newest.key] if may_teach else []
    if learnt:
        return {"result": [_part("posters", {"clues": learnt})], "caption": []}
    last = next((entry for entry in entries[:ROLL_LASTS] if entry.holds_dice or entry.kind == "stage"), None)
    return {
        "result": [_told(last)] if last and last.holds_dice else [],
        "caption": [] if last is newest else [_told(newest)],
    }


def _told(entry: DrawnEntry, *, compact: bool = False) -> Part:
    is_crowd = compact or entry.told.count('data-line="') > CROWD
    classes = "told crowd" if is_crowd else "told"
    return entry.key, format_html('<div class="{}" data-part="{}">{}</div>', classes, entry.key, entry.told)


def _part(name: str, context: dict[str, object]) -> Part:
    return name, render_to_string(f"player/results.html#{name}", context)
