"""The notes and pictures of a folder or a zip. Nothing is ever unpacked to the disk."""

import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.text.links import names_a_picture

TOO_LARGE = gettext_noop("A vault weighs at most %(limit)s MB. Send a part of it, or leave out its largest pictures.")
TOO_MANY = gettext_noop("A vault holds at most %(limit)s files. Send a part of it.")
DAMAGED_ZIP = gettext_noop("This zip is damaged or cut short. Make it again, or send the folder itself.")
_TOO_LARGE_UNPACKED = gettext_noop("Unpacked, a vault weighs at most %(limit)s MB. Send a part of it.")
_ESCAPES = gettext_noop("“%(path)s” leads out of the vault's folder, so nothing was read.")
_LOCKED = gettext_noop("This zip has a password, or an unusual compression. Send the folder itself.")

_NOTE = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_TEMPLATES = re.compile(r"(?:z+[\W_])?[\W\d_]*(?:templates?|templater|modeles?|gabarits?)[\W\d_]*")
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_END_OF_ZIP = b"PK\x05\x06"


class File(NamedTuple):
    size: int
    open: Callable[[], IO[bytes]]

    def read(self, megabytes: int) -> bytes:
        if self.size > megabytes * limits.MEGABYTE:
            raise Refusal(gettext_noop("This file weighs more than %(limit)s MB."), limit=megabytes)
        try:
            with self.open() as opened:
                return opened.read(self.size)
        except (OSError, EOFError, BadZipFile, zlib.error, NotImplementedError):
            raise Refusal(gettext_noop("This file is damaged, or cannot be opened.")) from None


# They go by their path in the vault, such as "Places/Quay.md".
Files = dict[str, File]


def is_note(path: str) -> bool:
    return bool(_NOTE.search(path))


def without_ending(path: str) -> str:
    return _NOTE.sub("", path)


def inner_path(name: str) -> str:
    """Refuse a name that another program would unpack outside the vault."""
    path = name.replace("\\", "/").replace("\0", "")
    if _OUTSIDE.search(path):
        raise Refusal(_ESCAPES, path=path[: limits.PATH])
    return "/".join(step for step in path.split("/") if step not in ("", "."))


@contextmanager
def opened(path: Path) -> Iterator[Files]:
    """`path` is a folder, a zip or a note."""
    if path.is_dir():
        yield in_folder(path)
    elif not is_note(path.name) and (path.suffix.lower() == ".zip" or is_zipfile(path)):
        with _zip_at(path) as archive:
            yield _in_zip(archive)
    else:
        yield _wanted([(path.name, _on_disk(path))])


def in_folder(folder: Path) -> Files:
    """Its paths start with the folder's own name, which may say what its notes are."""

    def listed() -> Iterator[tuple[str, File]]:
        for parent, folders, names in os.walk(root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for path in (Path(parent, name) for name in names):
                if path.is_file():
                    yield f"{root.name}/{path.relative_to(root).as_posix()}", _on_disk(path)

    root = folder.resolve()
    return _wanted(listed())


def _on_disk(path: Path) -> File:
    return File(path.stat().st_size, lambda: path.open("rb"))


def _zip_at(path: Path) -> ZipFile:
    if (size := path.stat().st_size) > (limits.VAULT_MB + limits.FORM_MB) * limits.MEGABYTE:
        raise Refusal(TOO_LARGE, limit=limits.VAULT_MB)
    # A zip's last bytes count its files and folders. Listing millions of them would take a minute.
    with path.open("rb") as file:
        file.seek(max(0, size - 2**17))
        _, found, end = file.read().rpartition(_END_OF_ZIP)
    if found and int.from_bytes(end[6:8], "little") > 2 * limits.VAULT_FILES:
        raise Refusal(TOO_MANY, limit=limits.VAULT_FILES)
    try:
        return ZipFile(path)
    except (BadZipFile, ValueError, NotImplementedError):
        raise Refusal(DAMAGED_ZIP) from None


def _in_zip(archive: ZipFile) -> Files:
    named = [(inner_path(_name_of(member)), member) for member in archive.infolist()]
    members = [(path, member) for path, member in named if not member.is_dir()]
    if sum(member.file_size for _, member in members) > limits.UNPACKED_VAULT_MB * limits.MEGABYTE:
        raise Refusal(_TOO_LARGE_UNPACKED, limit=limits.UNPACKED_VAULT_MB)
    # Only these two methods stop at the size that a file declares.
    if any(each.flag_bits & _ENCRYPTED or each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for _, each in members):
        raise Refusal(_LOCKED)
    return _wanted((path, File(member.file_size, partial(archive.open, member))) for path, member in members)


def _name_of(member: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Windows writes the code page of DOS."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    with suppress(UnicodeEncodeError):
        written = member.filename.encode("cp437")
        with suppress(UnicodeDecodeError):
            return written.decode()
        return written.decode("cp850")
    return member.filename


def _wanted(listed: Iterable[tuple[str, File]]) -> Files:
    files, weight = {}, 0
    for count, (path, file) in enumerate(listed, 1):
        if count > limits.VAULT_FILES:
            raise Refusal(TOO_MANY, limit=limits.VAULT_FILES)
        if (is_note(path) or names_a_picture(path)) and not _is_passed_over(path):
            files[unicodedata.normalize("NFC", path.encode(errors="replace").decode())] = file
            weight += file.size
    if weight > limits.UNPACKED_VAULT_MB * limits.MEGABYTE:
        raise Refusal(_TOO_LARGE_UNPACKED, limit=limits.UNPACKED_VAULT_MB)
    return files


def _is_passed_over(path: str) -> bool:
    *folders, name = path.split("/")
    is_hidden = name.startswith("._") or any(step.startswith(".") or step == "__MACOSX" for step in folders)
    return is_hidden or (is_note(name) and any(_TEMPLATES.fullmatch(fold(step)) for step in folders))
