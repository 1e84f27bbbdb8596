#!/usr/bin/env python3
"""Set Paravent up in .venv, then run it.

python3 run.py [--port N] [--no-browser] [--lan] [--workers N]   serve
python3 run.py test [pytest's arguments]                         run the tests
python3 run.py bench [--json]                                    measure the real server
python3 run.py COMMAND                                           any manage.py command; `help` lists them
"""

# Standard library only, and no recent syntax: an old Python must get as far as saying that it is too old.
from __future__ import print_function

import sys

if sys.version_info < (3, 11):
    sys.exit("Paravent needs Python 3.11 or newer, and this is Python %d.%d." % sys.version_info[:2])

import contextlib
import hashlib
import os
import subprocess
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
    if os.name != "nt":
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
        sys.exit("Could not set Paravent up: %s" % error)
