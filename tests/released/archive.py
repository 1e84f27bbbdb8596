"""The files that the release made. README.md lists them."""

import json
import tarfile
from pathlib import Path

with tarfile.open(Path(__file__).with_name("23fa230.tar.xz")) as _archive:
    FILES = {member.name: _archive.extractfile(member).read() for member in _archive}

SEEN = json.loads(FILES["seen.json"])


def unpack(folder):
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder
