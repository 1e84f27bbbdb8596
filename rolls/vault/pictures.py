"""The pictures that a vault's notes name. Each is encoded once, outside any lock, and none is held in memory."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

from campaign import limits
from campaign.models import Campaign
from campaign.models.keys import new_key
from campaign.names import fold
from campaign.pictures.encoding import Encoded, keep_or_encode
from campaign.pictures.store import add_encoded
from rolls.campaign_file import job_files
from rolls.vault.files import Files, is_note


class Pictures:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_name = defaultdict(list)
        for path in sorted((path for path in files if not is_note(path)), key=lambda path: (len(path), path)):
            self._by_name[fold(posixpath.basename(path))].append(path)
        self._keys: dict[str, str] = {}
        # The files at these paths are kept as large as a map may be.
        self.maps: set[str] = set()

    def find(self, target: str, note_path: str) -> str:
        """Return the path of the file that a note means, if there is one: beside it first, then anywhere."""
        beside = fold(posixpath.normpath(posixpath.join(posixpath.dirname(note_path), target)))
        named = f"/{fold(target)}"
        return min(
            self._by_name.get(fold(posixpath.basename(target)), ()),
            key=lambda path: (
                fold(path) != beside,
                not f"/{fold(path)}".endswith(named),
                # The target may start with the vault's own folder, which the paths have lost.
                not named.endswith(f"/{fold(path)}"),
            ),
            default="",
        )

    def key_of(self, path: str) -> str:
        if path not in self._keys:
            self._keys[path] = self._encoded(path).key
        return self._keys[path]

    def storing(self, campaign: Campaign, keys: set[str]) -> Iterator[None]:
        """Store those with these keys, one at each step. Nobody sees a picture until a row links to it."""
        paths = {key: path for path, key in self._keys.items() if key in keys}
        for path in paths.values():
            add_encoded(campaign, self._encoded(path))
            yield None

    def _encoded(self, path: str) -> Encoded:
        """Encoding a photo takes a second, so the preview leaves its result among the jobs' files for the import."""
        data = self._files[path].read(limits.PICTURE_MB)
        is_map = path in self.maps
        kept = job_files.folder() / f"{sha256(data).hexdigest()}{'-map' * is_map}.webp"
        if kept.exists():
            return keep_or_encode(kept.read_bytes(), is_map)
        if (encoded := keep_or_encode(data, is_map)).content != data:
            (draft := kept.with_name(new_key())).write_bytes(encoded.content)
            draft.replace(kept)
        return encoded
