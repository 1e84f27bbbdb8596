"""What is slow to make is made once in a run, by the first worker that needs it."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

# The first process of a run clears up. Its workers inherit the folder.
IS_FIRST = "PARAVENT_TEST_RUN" not in os.environ
if IS_FIRST:
    os.environ["PARAVENT_TEST_RUN"] = tempfile.mkdtemp(prefix="paravent-run-")
    atexit.register(shutil.rmtree, os.environ["PARAVENT_TEST_RUN"], ignore_errors=True)
RUN = Path(os.environ["PARAVENT_TEST_RUN"])


def made_once(name, fill):
    """Gives a folder that `fill` has filled. Read it only."""
    link = RUN / f"{name}.made"
    with FileLock(RUN / f"{name}.lock"):
        if not link.exists():
            folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=RUN))
            fill(folder)
            link.write_text(folder.name)
    return RUN / link.read_text()
