"""Static files are hashed and compressed once collected, and come straight from their sources until then.

They are served in front of Django, so that they cost it nothing and it needs no asynchronous middleware.
"""

import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command
from servestatic.base import ServeStaticBase
from servestatic.storage import CompressedManifestStaticFilesStorage

from campaign.hosting.bundles import BUNDLES, joined

HASHED_NAME = r"\.[0-9a-f]{12}\.\w+$"
Server = TypeVar("Server", bound=ServeStaticBase)


class Storage(CompressedManifestStaticFilesStorage):
    """Files get hashed names only while the collected ones match their sources."""

    def load_manifest(self) -> Any:
        return super().load_manifest() if is_collected() else ({}, "")

    def stored_name(self, name: str) -> str:
        return super().stored_name(name) if name in self.hashed_files else name

    def post_process(self, paths: dict[str, Any], dry_run: bool = False, **options: Any) -> Any:
        for name, parts in () if dry_run else BUNDLES.items():
            Path(self.path(name)).write_bytes(joined(Path(self.path(part)) for part in parts))
            paths[name] = (self, name)
        return super().post_process(paths, dry_run=dry_run, **options)


def edition() -> str:
    """Return a digest of the collected files, by which a page left open learns that it is out of date."""
    return cast("Storage", staticfiles_storage).manifest_hash


def is_collected() -> bool:
    stamp = _stamp()
    return stamp.exists() and stamp.read_text() == _fingerprint()


def collect_if_changed() -> None:
    if is_collected():
        return
    fingerprint = _fingerprint()
    if _stamp().exists():  # Only a folder that we made is ours to empty.
        shutil.rmtree(_stamp().parent)
    call_command("collectstatic", interactive=False, verbosity=0)
    _stamp().write_text(fingerprint)


def with_static_files(server_class: type[Server], application: Any) -> Server:
    """Put ServeStatic's ASGI or WSGI server in front of an application."""
    if is_collected():
        return server_class(
            application, root=_stamp().parent, prefix=settings.STATIC_URL, immutable_file_test=HASHED_NAME
        )
    server = server_class(application, autorefresh=True, max_age=0)
    for folder in reversed(dict.fromkeys(folder for folder, _name in _sources())):  # The last one added wins.
        server.add_files(folder, prefix=settings.STATIC_URL)
    return server


def _stamp() -> Path:
    return Path(settings.STATIC_ROOT) / ".sources"


def _sources() -> Iterator[tuple[Path, str]]:
    for finder in finders.get_finders():
        for name, storage in finder.list([".*", "*~"]):
            yield Path(cast("FileSystemStorage", storage).location), name


def _fingerprint() -> str:
    digest = hashlib.sha256(repr(BUNDLES).encode())
    for folder, name in sorted(_sources()):
        status = (folder / name).stat()
        digest.update(f"{folder / name} {status.st_size} {status.st_mtime_ns}\n".encode(errors="replace"))
    return digest.hexdigest()
