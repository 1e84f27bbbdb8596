"""Random secrets kept as files, which every process that shares the data folder agrees on."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def read_or_make_secret(path: Path, *, size: int = 48) -> str:
    try:
        if not path.exists():
            _publish(path, secrets.token_urlsafe(size))
        secret = path.read_text(encoding="ascii", errors="ignore").strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot read or write {path} ({error.strerror}).") from error
    if not secret:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new one will be made.")
    return secret


def _publish(path: Path, secret: str) -> None:
    """Make the file appear whole and private. Of two processes that race, the first wins."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(secret + "\n")
            file.flush()
            os.fsync(descriptor)
        try:
            os.link(draft, path)
        except OSError:
            if not path.exists():  # A USB stick's file system has no hard links.
                Path(draft).replace(path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            Path(draft).unlink()
