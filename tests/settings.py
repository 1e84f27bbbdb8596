"""The real settings, on a temporary data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["PARAVENT_DATA_DIR"] = tempfile.mkdtemp(prefix="paravent-test-")
atexit.register(shutil.rmtree, os.environ["PARAVENT_DATA_DIR"], ignore_errors=True)
for name in ("PARAVENT_URL", "PARAVENT_PROXY", "EMAIL_URL"):
    os.environ.pop(name, None)
# No test can reach Discord by mistake.
os.environ["PARAVENT_WEBHOOK_HOSTS"] = ""

from campaign.config.settings import *  # noqa: F403
from campaign.config.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite"):
    # A file, not memory: the server's threads must share it, and lock it as they do for real.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # It need not outlast a power cut.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 2000  # One connection serves hundreds of tests.

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
