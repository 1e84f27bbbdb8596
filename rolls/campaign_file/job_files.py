"""The folder where jobs keep their files. A job holds a lock there, which the system frees if its process dies."""

import os
import time
from contextlib import suppress
from io import BufferedRandom
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from campaign.models import Campaign
from campaign.models.keys import new_key

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# A finished export waits this long to be downloaded.
KEPT_SECONDS = 3600
# It waits this long once a newer one is ready, since its own download may be about to start.
_OVERTAKEN_SECONDS = 60
_SETTLED_BYTES = 2**20


def folder() -> Path:
    path: Path = settings.DATA_DIR / "jobs"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def lock_of(name: str) -> BaseFileLock:
    """Its timeout outlasts the look that `is_running` takes."""
    return FileLock(folder() / f"{name}.lock", timeout=0.2, thread_local=False)


def is_running(name: str) -> bool:
    try:
        with lock_of(name).acquire(blocking=False):
            return False
    except Timeout:
        return True


class SteadyFile(BufferedRandom):
    """It reaches the disk as it is written. Left to the system, it would go all at once and delay a commit."""

    _unsettled = 0

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        self._unsettled += written
        if self._unsettled >= _SETTLED_BYTES:
            self.flush()
            os.fsync(self.fileno())
            self._unsettled = 0
        return written


def new_export(campaign: Campaign) -> Path:
    return folder() / f"{campaign.pk}-{new_key()}.part"


def keep_export(campaign: Campaign, written: Path) -> Path:
    drop_exports(campaign, _OVERTAKEN_SECONDS)
    return written.rename(written.with_suffix(".export"))


def drop_exports(campaign: Campaign, seconds_old: int = 0) -> None:
    for path in folder().glob(f"{campaign.pk}-*.export"):
        with suppress(OSError):
            if not seconds_old or path.stat().st_mtime <= time.time() - seconds_old:
                path.unlink()


def tidy() -> None:
    for path in folder().iterdir():
        with suppress(OSError):  # Another worker has just removed it, or Windows has it open.
            is_old = path.stat().st_mtime <= time.time() - KEPT_SECONDS
            if is_old and not (path.suffix == ".lock" and is_running(path.stem)):
                path.unlink()
