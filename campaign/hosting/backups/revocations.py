"""A restore takes the game back in time, but not who may enter: what was revoked since the backup stays revoked.

This is SQL, because either file may be of any release. `main` is the backup, and `later` a later state of it.
"""
# ruff: noqa: S608  Every name is a constant of this module.

import sqlite3
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from campaign.hosting.backups.sqlite_files import opened, uri_of

# No two databases began at the same instant, and a campaign's revision only rises.
_FOLLOWS = """SELECT
    (SELECT min(applied) FROM main.django_migrations) = (SELECT min(applied) FROM later.django_migrations)
    AND NOT EXISTS (SELECT 1 FROM main.campaign_campaign AS old JOIN later.campaign_campaign AS new USING (key)
        WHERE new.revision < old.revision)"""
# An id may serve again after a restore. The admin site drops the date's microseconds.
_SAME_USER = "id = old.id AND substr(date_joined, 1, 19) = substr(old.date_joined, 1, 19)"
# What went with a whole campaign or account was not revoked, and may be why the backup is restored.
_CAMPAIGN_STANDS = """old.campaign_id IN
    (SELECT was.id FROM main.campaign_campaign AS was JOIN later.campaign_campaign USING (key))"""
_USER_STANDS = "old.user_id IN (SELECT id FROM later.auth_user)"


def _known(table: str) -> str:
    """A row that is missing was deleted only if the other file has ever counted up to it."""
    return f"old.id <= (SELECT seq FROM later.sqlite_sequence WHERE name = '{table}')"


def _copy(table: str, columns: str, same: str) -> str:
    source = f"SELECT {columns} FROM later.{table} WHERE {same}"
    return f"UPDATE main.{table} AS old SET ({columns}) = ({source}) WHERE EXISTS ({source})"


def _drop(table: str, same: str, where: str) -> str:
    gone = f"({same}) NOT IN (SELECT {same} FROM later.{table})"
    return f"DELETE FROM main.{table} AS old WHERE {gone} AND {_known(table)} AND ({where})"


_STATEMENTS = (
    _copy("auth_user", "password, is_active, is_staff, is_superuser", _SAME_USER),
    f"""UPDATE main.auth_user AS old SET is_active = 0, is_superuser = 0 WHERE {_known("auth_user")}
        AND NOT EXISTS (SELECT 1 FROM later.auth_user WHERE {_SAME_USER})""",
    _drop("auth_user_user_permissions", "user_id, permission_id", _USER_STANDS),
    _drop("auth_user_groups", "user_id, group_id", _USER_STANDS),
    _copy("campaign_seat", "secret", "key = old.key"),
    """UPDATE main.rolls_newcomer AS old
        SET secret = coalesce((SELECT secret FROM later.campaign_seat WHERE key = old.key), secret)""",
    _drop("campaign_invitation", "secret", "TRUE"),
    _drop("rolls_openlink", "secret", _CAMPAIGN_STANDS),
    "UPDATE main.rolls_newcomer SET link_id = NULL WHERE link_id NOT IN (SELECT id FROM main.rolls_openlink)",
    _copy("campaign_member", "role", "campaign_id = old.campaign_id AND user_id = old.user_id"),
    _drop("campaign_member", "campaign_id, user_id", f"{_CAMPAIGN_STANDS} AND {_USER_STANDS}"),
    _drop("rolls_webhook", "campaign_id, address", _CAMPAIGN_STANDS),
    "DELETE FROM main.rolls_posted WHERE webhook_id NOT IN (SELECT id FROM main.rolls_webhook)",
    """UPDATE main.rolls_contact AS old SET address = '', is_confirmed = 0
        WHERE address != (SELECT address FROM later.rolls_contact WHERE id = old.id)""",
    """DELETE FROM main.rolls_contact
        WHERE member_id NOT NULL AND member_id NOT IN (SELECT id FROM main.campaign_member)""",
    # So the restored database does not pass for older than the next backup that is tried.
    _copy("campaign_campaign", "revision", "key = old.key"),
)
_LOGGED_OUT = "DELETE FROM main.django_session WHERE session_key NOT IN (SELECT session_key FROM later.django_session)"

# Where a campaign or the server was handed over since, those who have it now come along, or nobody would.
_OWNERS = """FROM later.campaign_member WHERE role = 'owner' AND campaign_id IN (
    SELECT id FROM main.campaign_campaign JOIN later.campaign_campaign USING (id, key)
    EXCEPT SELECT campaign_id FROM main.campaign_member JOIN main.auth_user AS gm ON gm.id = user_id
        WHERE role = 'owner' AND is_active)"""
_HEIRS = {
    "auth_user": f"""FROM later.auth_user WHERE id IN (SELECT user_id {_OWNERS})
        OR (is_superuser AND NOT EXISTS (SELECT 1 FROM main.auth_user WHERE is_superuser AND is_active))""",
    "campaign_member": f"""{_OWNERS} AND user_id IN
        (SELECT id FROM main.auth_user JOIN later.auth_user USING (id, username))""",
}


def carry_over(draft: Path, backups: list[Path], present: Path) -> None:
    """Amend the draft of a backup, unless `present` is unreadable, older or of another installation.

    The `backups`, oldest first, remember what has since gone from `present` with its campaign.
    """
    states = list(takewhile(lambda state: _follows(draft, state), [present, *reversed(backups)]))
    for state in reversed(states):
        with opened(draft) as database:
            _attach(database, state)
            last = (_LOGGED_OUT, *(_bring(database, *each) for each in _HEIRS.items())) if state == present else ()
            for statement in (*_STATEMENTS, *last):
                try:
                    database.execute(statement)
                except sqlite3.DatabaseError as error:
                    # An older release lacks some tables, and a damaged file may still have the others.
                    if "no such table" not in str(error) and error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
                        raise
                database.commit()


def _bring(database: sqlite3.Connection, table: str, source: str) -> str:
    """A place in the later journal means nothing in the backup's."""
    query = "SELECT name FROM pragma_table_info(?1, 'main') INTERSECT SELECT name FROM pragma_table_info(?1, 'later')"
    columns = [name for (name,) in database.execute(query, [table])]
    values = ", ".join("0" if name.endswith("_through") else name for name in columns)
    return f"INSERT OR IGNORE INTO main.{table} ({', '.join(columns)}) SELECT {values} {source}"


def _follows(draft: Path, state: Path) -> bool:
    with suppress(sqlite3.Error), opened(draft) as database:
        _attach(database, state)
        return bool(database.execute(_FOLLOWS).fetchone()[0])
    return False


def _attach(database: sqlite3.Connection, state: Path) -> None:
    database.execute("ATTACH ? AS later", [f"{uri_of(state.absolute())}?mode=ro"])
