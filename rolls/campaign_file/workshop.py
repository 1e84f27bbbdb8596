"""The folder where jobs keep their files. A job holds a lock there, which the system frees if its process dies."""

import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

# How long a finished export waits to be downloaded.
KEPT_SECONDS = 3600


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


def tidy() -> None:
    for path in folder().iterdir():
        with suppress(OSError):  # Another worker has just removed it, or Windows has it open.
            is_old = path.stat().st_mtime <= time.time() - KEPT_SECONDS
            if is_old and not (path.suffix == ".lock" and is_running(path.stem)):
                path.unlink()
