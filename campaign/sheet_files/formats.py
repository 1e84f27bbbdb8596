"""Reading a file of sheets. Its content decides the format, never its name."""

import json
import re

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import foundry, sides, table, texts, trees
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.decoding import OLD_OFFICE, ZIP, decode, require_values
from campaign.sheet_files.drafts import Briefing, FileReading, TextLine
from campaign.sheet_files.readers import workbook
from campaign.sheet_files.readers.workbook_parts import NOT_XLSX
from campaign.sheet_files.vocabulary import Vocabulary

_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[{\]"]|\[\s*[\[\]{"\d]))')
_JSON_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
# What a chat or an editor puts around JSON: a code fence, or comment lines above it.
_WRAPPING = re.compile(r"\A(?:\s*+(?:```\w*+ *+|//.*+)\n)++|```\s*+\Z")
_CAMPAIGN_MARK = re.compile(rb'"paravent"\s*:\s*"campaign"')
_CAMPAIGN = gettext_noop("This file holds a whole campaign. Use “Import a campaign” on the home page.")
_TOO_DEEP = gettext_noop("This JSON is nested more than %(limit)s levels deep.")
_OTHER_JSON = gettext_noop(
    "This JSON is not an actor from Foundry's World of Darkness 20th system, nor a plain sheet with a “name” and "
    "traits that this campaign knows."
)
_NO_SHEET = gettext_noop(
    "No sheet was found in “%(file)s”. A table needs a “Name” label and names of traits; a text needs a line such as "
    "“Name: Bob”."
)


def read_sheets(data: bytes, filename: str, vocabulary: Vocabulary, briefing: Briefing | None = None) -> FileReading:
    """Raises a `Refusal` that names the place and the cause."""
    if len(data) > limits.SHEET_FILE_MB * 2**20:
        if _CAMPAIGN_MARK.search(data[:1000]):
            raise Refusal(_CAMPAIGN)
        raise Refusal(gettext_noop("A file of sheets weighs at most %(limit)s MB."), limit=limits.SHEET_FILE_MB)
    if data.startswith(OLD_OFFICE):
        raise Refusal(NOT_XLSX)
    collector = Collector(vocabulary, briefing)
    if data.startswith(ZIP):
        _read_workbook(data, collector)
    elif _JSON.match(bare := _unwrapped(text := decode(data, collector.briefing.code_page))):
        _read_json(bare, collector)
    else:
        texts.read_text(bare if text.lstrip().startswith("```") else text, collector)
    reading = collector.reading()
    if not (reading.drafts or reading.doubts):
        raise Refusal(_NO_SHEET, file=filename)
    return reading


def _unwrapped(text: str) -> str:
    """Lines keep their numbers, for the refusals."""
    return _WRAPPING.sub(lambda wrapping: "\n" * wrapping[0].count("\n"), text)


def _read_workbook(data: bytes, collector: Collector) -> None:
    tabs = [tab for tab in workbook.tabs_of(data) if any(map(any, tab.rows))]
    for tab in tabs:
        if tab.visible and table.find_header(tab.rows, collector).labels > (len(tabs) > 1):
            table.read_table(tab.rows, collector, tab.title if len(tabs) > 1 else "", sides.is_player_in(tab.title))
        else:
            collector.leave(tab.title, " | ".join(filter(None, next(filter(any, tab.rows)))) + " …")


def _read_json(text: str, collector: Collector) -> None:
    # A value follows a comma or an opening bracket.
    require_values(sum(map(_JSON_TEXT.sub("", text).count, ",[{")))
    try:
        document = json.loads(text, object_pairs_hook=_without_contradiction)
    except json.JSONDecodeError as error:
        message = gettext_noop("%(where)s: this JSON is damaged or cut short.")
        raise Refusal(message, where=str(TextLine(error.lineno))) from None
    except RecursionError:
        raise Refusal(_TOO_DEEP, limit=limits.SHEET_FILE_NESTING) from None
    except ValueError:
        raise Refusal(gettext_noop("This JSON holds a number that is too long.")) from None
    if isinstance(document, dict) and document.get("paravent") == "campaign":
        raise Refusal(_CAMPAIGN)
    _require_shallow(document)
    actors = document if isinstance(document, list) else [document]
    if actors and all(map(foundry.is_actor, actors)):
        for actor in actors:
            foundry.ActorReader(actor, collector).read()
        return
    reader, tree = trees.TreeReader(collector), trees.from_json(document)
    if any(map(foundry.is_document, actors)) or not reader.has_rating(tree):
        raise Refusal(_OTHER_JSON)
    reader.read_document(tree)


def _without_contradiction(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] is not value and found[key] != value:
                raise Refusal(gettext_noop("This JSON gives two values for “%(key)s”."), key=ascii(key[:80])[1:-1])
    return found


def _require_shallow(document: object) -> None:
    level = [document]
    for _ in range(limits.SHEET_FILE_NESTING + 1):
        groups = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        level = [child for group in groups for child in group]
    if level:
        raise Refusal(_TOO_DEEP, limit=limits.SHEET_FILE_NESTING)
