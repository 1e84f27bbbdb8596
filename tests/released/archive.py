"""The files that each release made. README.md lists them."""

import json
import tarfile
from functools import cached_property
from pathlib import Path


class Release:
    def __init__(self, commit):
        self.commit = commit

    @cached_property
    def files(self):
        with tarfile.open(Path(__file__).with_name(f"{self.commit}.tar.xz")) as archive:
            return {member.name: archive.extractfile(member).read() for member in archive}

    @cached_property
    def seen(self):
        return json.loads(self.files["seen.json"])

    def unpack(self, folder):
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        return folder


FIRST, SECOND = RELEASES = Release("23fa230"), Release("25c429c")
