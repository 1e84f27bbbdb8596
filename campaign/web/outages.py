"""When the database fails, the answer says why. Its transaction is rolled back, so nothing is half done."""

import errno
import shutil
import sqlite3
import sys

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_noop
from django.views import defaults

from campaign.access.gms import wants_fragment

UNAVAILABLE = 503
# With less than this free, SQLite's log may have no room for the next action.
LEAST_FREE_BYTES = 1024 * 1024

FULL = gettext_noop("The server's disk is full, so nothing was saved. Free some space on it, then try again.")
UNWRITABLE = gettext_noop(
    "The server cannot write to its database: the disk may be full, failing or read-only. Check it, then try again."
)
BUSY = gettext_noop("Something else has kept the database locked for too long, so nothing was saved. Try again.")
DOWN = gettext_noop("The server cannot reach its database. Try again once the database is back.")

_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: DOWN,
}
_BY_SQLSTATE = {"53100": FULL, "58030": UNWRITABLE, "25006": UNWRITABLE, "55P03": BUSY, "40P01": BUSY}
# These are PostgreSQL's classes for a lost connection, for too many of them, and for a shutdown.
_DOWN_SQLSTATES = ("08", "53300", "57P")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while the exception is being handled, whether a view or a middleware raised it."""
    cause = cause_of(sys.exception())
    if cause is None:
        return defaults.server_error(request)
    # The page is rendered without the request, whose user would be read from the database.
    template = "components/refusal.html" if wants_fragment(request) else "503.html"
    page = render_to_string(template, {"message": gettext(cause), "was_post": request.method == "POST"})
    return HttpResponse(page, status=UNAVAILABLE, headers={"Retry-After": "5", "Cache-Control": "no-store"})


def cause_of(error: BaseException | None) -> str | None:
    """The earliest failure counts: a rollback that fails in turn would hide it."""
    if error is None:
        return None
    return cause_of(error.__cause__ or error.__context__) or _own_cause(error)


def disk_is_full() -> bool:
    """Reading still works then, so a health check that only reads would not notice."""
    return connection.vendor == "sqlite" and shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


def _own_cause(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, OperationalError | InterfaceError | InternalError):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        # The low byte is the family of an extended code.
        return _BY_SQLITE_CODE.get(getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error.__cause__, "sqlstate", None)
    return DOWN if state is None or state.startswith(_DOWN_SQLSTATES) else _BY_SQLSTATE.get(state)
