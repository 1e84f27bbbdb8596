import io
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from campaign import limits

# Anyone may send this much to any address.
FREE_BYTES = limits.FORM_MB * 2**20
# This key marks a request that is shown to the middleware without its body, to ask whether that may be received.
ASKING = "paravent.asking"
# Each process of `serve` sends this from its event loop, before its first request.
worker_started = Signal()


class GoAhead(HttpResponse):
    """The middleware answers with this to accept a large body. It is never sent."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self.most_bytes = most_bytes


class OneThreadHandler(ASGIHandler):
    """Run a request's middleware, view and error page in one thread, and ask before receiving a large body.

    Django's own handler switches threads twice for each middleware. It also renders error pages in a shared thread,
    whose database connection never goes back to the pool. And it writes any body to disk before it looks at the sender.
    """

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        allowed, received, refusal = FREE_BYTES, 0, None

        async def fits(size: int) -> bool:
            nonlocal allowed, refusal
            if size > allowed:
                answer = await sync_to_async(self._ask)(scope, size)
                if isinstance(answer, GoAhead):
                    allowed = answer.most_bytes
                else:
                    refusal = answer
            return refusal is None

        async def receive_while_it_fits() -> Any:
            """A chunked body declares no size. Told that the sender has left, Django drops what it has kept."""
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return message if await fits(received) else {"type": "http.disconnect"}

        if await fits(int(dict(scope["headers"]).get(b"content-length", 0))):
            await super().handle(scope, receive_while_it_fits, send)
        if refusal is not None:
            # The connection stays open and uvicorn discards the rest: a browser that is cut off shows no answer.
            await self.send_response(refusal, send)

    def _ask(self, scope: dict[str, Any], size: int) -> HttpResponseBase:
        request, answer = self.create_request({**scope, ASKING: True}, io.BytesIO())
        if request is not None:
            request.META["CONTENT_LENGTH"] = str(size)
            answer = self.get_response(request)
        assert answer is not None
        answer.close()  # This frees the database connection, since the body may take minutes to come.
        return answer
