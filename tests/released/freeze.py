"""Makes a release's archive by playing story.py on that commit: `python tests/released/freeze.py COMMIT`."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(commit):
    archive = HERE / f"{commit}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive} already exists.")
    with tempfile.TemporaryDirectory() as scratch:
        code, data, made = (Path(scratch, name) for name in ("code", "data", "made"))
        code.mkdir()
        made.mkdir()
        sources = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x", "-C", code], input=sources, check=True)
        environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(code), "PARAVENT_DATA_DIR": str(data)}
        play = f"import sys; sys.path.append({str(HERE)!r}); import story; story.play()"
        for command in (["migrate", "-v0"], ["shell", "--no-imports", "-c", play]):
            subprocess.run([sys.executable, code / "manage.py", *command], env=environment, cwd=made, check=True)
        for name in ("paravent.sqlite3", "secret-key"):
            (data / name).rename(made / name)
        with tarfile.open(archive, "x:xz") as tar:
            for file in sorted(made.iterdir(), key=lambda file: (file.suffix, file.name)):
                tar.add(
                    file, file.name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
                )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
