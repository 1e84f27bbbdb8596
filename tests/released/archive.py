"""The files that the release made. README.md lists them."""

import json
import re
import tarfile
from pathlib import Path

with tarfile.open(Path(__file__).with_name("23fa230.tar.xz")) as _archive:
    FILES = {member.name: _archive.extractfile(member).read() for member in _archive}

# Wording is not promised. These words were changed on purpose; every other must read as it did.
_REWORDED = {
    "difficilement": "de justesse",
    "correctement": "réussite correcte",
    "exceptionnel": "réussite exceptionnelle",
    "phénoménal": "réussite phénoménale",
}
_seen = json.dumps(json.loads(FILES["seen.json"]), ensure_ascii=False)
SEEN = json.loads(re.sub(rf"\b({'|'.join(_REWORDED)})\b", lambda word: _REWORDED[word[0]], _seen))


def unpack(folder):
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


def _take_back(game):
    """The release left an undone entry readable at the seats. They now get one line for it, and no search finds it."""
    tags = {
        "undone ": ("Something", "A roll", " was taken back."),
        "annulé ": ("Quelque chose", "Un jet", " a été annulé."),
    }
    for name, languages in game["journal"].items():
        for entry in (entry for entries in languages.values() for entry in entries if name != "gm"):
            for tag, (thing, roll, end) in tags.items():
                if entry[0].startswith(tag):
                    entry[:] = [(roll if re.search(r"[⇒=]|\bD\d|\dD\d", entry[0]) else thing) + end, None, None]
    for name, filters in game["found"].items():
        for found in (found for each in filters.values() for found in each.values() if name != "gm"):
            found[:] = [entry for entry in found if not entry[0].startswith(tuple(tags))]


for _system in ("d10", "d20"):
    _take_back(SEEN[_system])
