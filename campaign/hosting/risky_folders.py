"""An SQLite database can be damaged on a share, where locks fail, or by a syncing program that copies it mid-write."""

import re
import shutil
import subprocess
from pathlib import PurePath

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
    elif synced := next((part for part in folder.parts if SYNCED.fullmatch(part)), ""):
        place = f"in a synced folder ({synced})"
    else:
        return ""
    return (
        f"Warning: {folder} is {place}, where the database can be damaged. "
        "Stop Paravent and move it to an ordinary folder of this computer. Backups can safely be sent there."
    )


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
