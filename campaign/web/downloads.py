"""A file of any size is sent without being held in memory."""

from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from asgiref.sync import sync_to_async
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header

_BLOCK = 2**20


class _InBlocks(FileResponse):
    block_size = _BLOCK

    def __init__(self, path: Path, *, once: bool) -> None:
        super().__init__(path.open("rb"))
        self._path, self._once = path, once

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Django's own would read every block before it sent the first."""
        blocks = iter(self)
        while block := await sync_to_async(lambda: next(blocks, b""))():
            yield block

    def close(self) -> None:
        super().close()
        if self._once:
            with suppress(OSError):
                self._path.unlink()


def file_attachment(path: Path, name: str, content_type: str, *, once: bool = False) -> HttpResponseBase:
    """Send the file as a download. With `once`, it is then removed."""
    if path.stat().st_size > _BLOCK:
        return attachment(_InBlocks(path, once=once), name, content_type)
    content = path.read_bytes()
    if once:
        path.unlink()
    return attachment(HttpResponse(content), name, content_type)


def attachment(response: HttpResponseBase, name: str, content_type: str) -> HttpResponseBase:
    response["Content-Type"] = content_type
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    response["Cache-Control"] = "no-store"
    return response
