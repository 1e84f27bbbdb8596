"""Set Paravent up in .venv, then run it.

python3 run.py [--port N] [--no-browser] [--lan] [--url URL] [--workers N]   serve
python3 run.py test [pytest's arguments]                                     run the tests
python3 run.py bench [--json]                                                measure the real server
python3 run.py COMMAND                                                       any manage.py command; `help` lists them

On Windows, write `py` for `python3`.
"""

# No `#!` line: Windows' `py` obeys it, and its older versions then start the Store's stand-in for python3.
# Standard library only, and no recent syntax: an old Python must get as far as saying that it is too old.
# ruff: noqa: E402
from __future__ import print_function

import sys


def fail(status):
    # type: (str | int) -> None
    """On Windows, the window that a double click opened would close before the error could be read."""
    is_serving = len(sys.argv) < 2 or sys.argv[1].startswith("-")
    if sys.platform == "win32" and is_serving and sys.stdin and sys.stdin.isatty():
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
        print("Press Enter to close. / Appuyez sur Entr\xe9e pour fermer.", file=sys.stderr)
        sys.stdin.readline()
    sys.exit(status)


if sys.version_info < (3, 11):
    fail("Paravent needs Python 3.11 or newer, and this is Python %d.%d." % sys.version_info[:2])

import contextlib
import hashlib
import os
import subprocess
import traceback
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMPS = VENV / "paravent-installed"


def make_venv():
    # type: () -> None
    """The stamps' folder is made last, so that a set-up cut short is done again."""
    if PYTHON.exists() and STAMPS.is_dir():
        return
    if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
        sys.exit("Cannot write to %s. Copy Paravent to a folder that you own." % ROOT)
    if not (PYTHON.exists() and succeeds([str(PYTHON), "-m", "pip", "--version"])):
        if not (find_spec("venv") and find_spec("ensurepip")):
            sys.exit("This Python cannot make a virtual environment. On Debian or Ubuntu: apt install python3-venv")
        print("Setting up %s" % VENV, file=sys.stderr)
        if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr):
            sys.exit("Could not make %s; the cause is above." % VENV)
    STAMPS.mkdir(exist_ok=True)


def succeeds(command):
    # type: (list[str]) -> bool
    return subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0


def install(name):
    # type: (str) -> None
    """Install a requirements file, unless it is unchanged since last time."""
    digest = hashlib.sha256((ROOT / name).read_bytes()).hexdigest()
    stamp = STAMPS / name
    if stamp.exists() and stamp.read_text() == digest:
        return
    # On stderr, because a command's own output may be JSON.
    print("Installing %s. This happens once, and needs the internet." % name, file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(ROOT / name)]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("Could not install %s; the cause is above. Check the connection, then try again." % name)
    stamp.write_text(digest)


def hand_over(arguments):
    # type: (list[str]) -> None
    command = [str(PYTHON)] + arguments
    if sys.platform != "win32":
        os.execv(command[0], command)
    # On Windows exec returns to the prompt at once. The child gets Ctrl-C too, so wait for it.
    child = subprocess.Popen(command)
    while True:
        with contextlib.suppress(KeyboardInterrupt):
            sys.exit(child.wait())


def main(arguments):
    # type: (list[str]) -> None
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    if not (ROOT / "requirements.txt").exists():
        sys.exit("run.py is alone in %s. If it came in a ZIP file, extract all of it first." % ROOT)
    make_venv()
    install("requirements.txt")
    if os.environ.get("DATABASE_URL", "").startswith(("postgres", "psql", "pgsql")):
        install("requirements-postgres.txt")
    if arguments[0] == "test":
        install("requirements-dev.txt")
        os.chdir(ROOT)
        hand_over(["-m", "pytest", "-n", "2", "--dist", "worksteal"] + arguments[1:])
    elif arguments[0] == "bench":
        install("requirements-dev.txt")
        os.chdir(ROOT)
        hand_over(["-m", "tests.bench"] + arguments[1:])
    else:
        hand_over([str(ROOT / "manage.py")] + arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        fail("Could not set Paravent up: %s" % error)
    except SystemExit as end:
        if end.code:
            fail(end.code)
    except Exception:  # noqa: BLE001
        fail(traceback.format_exc())
