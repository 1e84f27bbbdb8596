"""From untrusted bytes to a campaign file that is known to be sound. Nothing here touches the database."""

import json
from collections.abc import Callable
from typing import Any

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import coherence, entries, layout, pictures
from rolls.campaign_file.entries import Read
from rolls.campaign_file.faults import checked
from rolls.campaign_file.rows import Part
from rolls.campaign_file.upgrades import upgrade

MEGABYTE = 2**20
# Real files open an object or a list every twenty bytes or so. Nothing but "[],[],[]" would fill the memory.
_BYTES_PER_BRACKET = 10
_FREE_BRACKETS = 1_000_000
_TOO_NESTED = gettext_noop("The file is nested too deeply to be a campaign file.")


def require_size(size: int) -> None:
    if size > limits.CAMPAIGN_FILE_MB * MEGABYTE:
        message = gettext_noop(
            "A campaign file takes at most %(limit)s MB. The command “import_campaign --any-size” reads more."
        )
        raise Refusal(message, limit=limits.CAMPAIGN_FILE_MB)


def read(data: bytes, *, any_size: bool = False, take: Callable[[Read], object] | None = None) -> Part:
    """Gives the file with its defaults and its pictures read, and of its journal only what ties the entries together.

    Each entry goes to `take` as soon as it is checked, and is then let go, so a long journal is never held twice.
    """
    if not any_size:
        require_size(len(data))
    try:
        file = _parsed(_decoded(data))
        _recognise(file)
        file = checked(layout.CAMPAIGN.validate_python, file)
        for place, written in enumerate(file["journal"]):
            entry = entries.read(written, "journal", place)
            file["journal"][place] = entries.tie(written)
            if take:
                take(entry)
    except RecursionError:
        raise Refusal(_TOO_NESTED) from None
    upgrade(file)
    coherence.verify(file)
    for place, picture in enumerate(file["pictures"]):
        picture["content"] = pictures.read(picture["content"], "pictures", place, "content")
    return dict(file)


def _decoded(data: bytes) -> str:
    encoding: str = json.detect_encoding(data)
    try:
        # Damaged UTF-8 still holds some sound accents. Text with none was saved by an old Windows editor.
        if encoding == "utf-8" and not data.isascii() and data.decode(errors="ignore").isascii():
            encoding = "cp1252"
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        message = gettext_noop("The file is not text, or is damaged at byte %(place)s.")
        raise Refusal(message, place=error.start) from None


def _parsed(text: str) -> Any:
    if text.count("{") + text.count("[") > _FREE_BRACKETS + len(text) // _BYTES_PER_BRACKET:
        raise Refusal(_TOO_NESTED)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = gettext_noop("The file is not JSON, or is cut short: see line %(line)s, column %(column)s.")
        raise Refusal(message, line=error.lineno, column=error.colno) from None
    except ValueError:
        raise Refusal(gettext_noop("The file holds a number that is thousands of digits long.")) from None


def _recognise(file: Any) -> None:
    if not isinstance(file, dict) or file.get("paravent") != "campaign":
        raise Refusal(
            gettext_noop(
                "This is not a Paravent campaign file. To bring in characters, open a campaign and go to Sheets."
            )
        )
    if type(file.get("format")) is int and file["format"] > layout.FORMAT:
        raise Refusal(gettext_noop("This file comes from a newer version of Paravent. Update Paravent to import it."))
