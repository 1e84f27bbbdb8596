"""This is Django's SQLite backend, which also knows when a connection must not serve another request."""

import os
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        self._opened, self._may_be_reading = self._file(), False
        return connection

    def chunked_cursor(self) -> Any:
        """An `iterator()` that is left half read would show the next requests the database as it was then."""
        cursor = super().chunked_cursor()
        self._may_be_reading = True
        return cursor

    def is_usable(self) -> bool:
        """SQLite would go on writing to a file that was deleted, and not see that one has become writable."""
        return not (self.errors_occurred or self._may_be_reading) and self._opened == self._file()

    def _file(self) -> tuple[int, int, bool] | None:
        path = Path(self.settings_dict["NAME"])
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_dev, status.st_ino, os.access(path, os.W_OK)
