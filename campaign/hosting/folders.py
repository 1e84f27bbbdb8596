"""The program's own files are in `ASSETS`. The data folder holds the user's, and the secrets of all its processes."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ in campaign/bundled/; a checkout has them at its top.
IS_INSTALLED = (PACKAGE / "bundled").is_dir()
ASSETS = PACKAGE / "bundled" if IS_INSTALLED else PACKAGE.parent


def open_data_folder() -> Path:
    """Return the data folder, once it exists and is known to be writable."""
    folder = platformdirs.user_data_path("paravent", appauthor=False) if IS_INSTALLED else PACKAGE.parent / "data"
    if chosen := os.environ.get("PARAVENT_DATA_DIR"):
        folder = Path(chosen).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({cause}). Set PARAVENT_DATA_DIR to a folder that you own."
        ) from error
    return folder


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
        Path(draft).unlink(missing_ok=True)
