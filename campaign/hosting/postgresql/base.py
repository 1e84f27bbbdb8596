"""This is Django's PostgreSQL backend, with a limit on the wait for a lock that also holds behind PgBouncer.

PgBouncer refuses a connection that carries settings in `options`. In its transaction mode each transaction may also
get another session, so neither a setting nor a cursor can be counted on to outlast one.
"""

from typing import Any

from django.db.backends.postgresql import base

LOCK_TIMEOUT = "20s"  # By default PostgreSQL would wait for ever. A limit set by the administrator is left alone.


class DatabaseWrapper(base.DatabaseWrapper):
    # These are on the class, because the pool's own threads open the connections that every wrapper borrows.
    is_behind_pooler = False
    lock_timeout = LOCK_TIMEOUT

    def _configure_connection(self, connection: Any) -> bool:
        process, chosen = connection.execute("SELECT pg_backend_pid(), current_setting('lock_timeout')").fetchone()
        # A pooler makes up the process number that it announces.
        DatabaseWrapper.is_behind_pooler = process != connection.info.backend_pid
        DatabaseWrapper.lock_timeout = LOCK_TIMEOUT if chosen == "0" else chosen
        connection.execute("SELECT set_config('lock_timeout', %s, false)", [self.lock_timeout])
        super()._configure_connection(connection)  # type: ignore[misc]
        return True

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django turns it off to begin each transaction."""
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if self.is_behind_pooler and not autocommit:
            with self.wrap_database_errors:
                self.connection.execute("SET LOCAL lock_timeout = %s", [self.lock_timeout])

    def chunked_cursor(self) -> Any:
        self.ensure_connection()
        return self.cursor() if self.is_behind_pooler and not self.in_atomic_block else super().chunked_cursor()
