"""Made 23fa230.tar.xz, by playing on the release: `python tests/released/freeze.py CHECKOUT NEW_FILE`."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "23fa230"


def main(checkout, archive):
    def git(*arguments):
        return subprocess.run(["git", "-C", checkout, *arguments], capture_output=True, text=True, check=False).stdout

    if not git("rev-parse", "HEAD").startswith(RELEASE) or git("status", "--porcelain", "--untracked-files=no"):
        sys.exit(f"{checkout} is not a clean checkout of {RELEASE}.")
    if archive.exists():
        sys.exit(f"{archive} already exists.")
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made")
        made.mkdir()
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(checkout.resolve()),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PARAVENT_DATA_DIR": str(Path(scratch, "data")),
        }
        play = f"import sys; sys.path.append({str(Path(__file__).parent.resolve())!r}); import story; story.play()"
        for command in (["migrate", "-v0"], ["shell", "--no-imports", "-c", play]):
            subprocess.run(
                [sys.executable, checkout.resolve() / "manage.py", *command], env=environment, cwd=made, check=True
            )
        for name in ("paravent.sqlite3", "secret-key"):
            Path(scratch, "data", name).rename(made / name)
        with tarfile.open(archive, "x:xz") as tar:
            for file in sorted(made.iterdir(), key=lambda file: (file.suffix, file.name)):
                tar.add(
                    file, file.name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
                )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
