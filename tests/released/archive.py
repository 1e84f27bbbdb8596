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
