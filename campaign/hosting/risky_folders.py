"""An SQLite database can be damaged on a share, where locks fail, or by a syncing program that copies it mid-write."""

import os
import re
import shutil
import subprocess
from pathlib import Path, PurePath

SYNCED = re.compile(
    r"(OneDrive|Dropbox|Nextcloud|ownCloud|pCloud ?Drive|kDrive|Google ?Drive|My Drive|Mon Drive|iCloud ?Drive"
    r"|Mobile Documents|CloudStorage)( - .+| \(.+\))?"
)
NETWORK_SYSTEMS = {"afpfs", "cifs", "davfs", "fuse.rclone", "fuse.sshfs", "nfs", "nfs4", "smb3", "smbfs", "webdav"}
# Linux prints "SOURCE on PLACE type SYSTEM (…)", and macOS "SOURCE on PLACE (SYSTEM, …)".
MOUNT = re.compile(r" on (/.*?)(?: type | \((?=\w+[,)](?:[^(]*)$))([\w.]+)")


def warning(folder: PurePath) -> str:
    """Return a warning if the folder is risky. It must be resolved, which turns a mapped drive into a network path."""
    if folder.drive.startswith("\\\\") or _file_system_of(folder) in NETWORK_SYSTEMS:
        place = "on a network share"
    elif synced := next((part for part in folder.parts if SYNCED.fullmatch(part)), "") or _in_icloud(folder):
        place = f"in a synced folder ({synced})"
    else:
        return ""
    return (
        f"{folder} is {place}, where the database can be damaged. "
        "Move it to an ordinary folder of this computer. Backups can safely be sent there."
    )


def _in_icloud(folder: PurePath) -> str:
    """A Mac that syncs Desktop and Documents leaves them where they are, and links to them from iCloud Drive."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  `Path.home` raises for an account that has none.
    drive = home / "Library" / "Mobile Documents" / "com~apple~CloudDocs"
    inside = (name for name in ("Desktop", "Documents") if folder.is_relative_to(home / name))
    return "iCloud" if any(os.path.lexists(drive / name) for name in inside) else ""


def _file_system_of(folder: PurePath) -> str:
    mounts = (match.groups() for line in _mounts().splitlines() if (match := MOUNT.search(line)))
    above = {place: system for place, system in mounts if folder.is_relative_to(place)}
    return above[max(above, key=len)] if above else ""


def _mounts() -> str:
    program = shutil.which("mount", path="/sbin:/bin:/usr/bin")
    try:
        return subprocess.check_output([program], text=True, errors="replace", timeout=2) if program else ""  # noqa: S603
    except (OSError, subprocess.SubprocessError):
        return ""
