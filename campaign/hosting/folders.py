"""Where the program's own files are, and where it keeps the user's."""

import os
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ in campaign/bundled/; a checkout has them at its top.
IS_INSTALLED = (PACKAGE / "bundled").is_dir()
ASSETS = PACKAGE / "bundled" if IS_INSTALLED else PACKAGE.parent


def choose_data_folder() -> Path:
    if chosen := os.environ.get("PARAVENT_DATA_DIR"):
        return Path(chosen).expanduser().absolute()
    if IS_INSTALLED:
        return platformdirs.user_data_path("paravent", appauthor=False)
    return PACKAGE.parent / "data"


def open_data_folder() -> Path:
    """The data folder, made if need be and known to be writable."""
    folder = choose_data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({cause}). Set PARAVENT_DATA_DIR to a folder that you own."
        ) from error
    return folder
