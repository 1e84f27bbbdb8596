"""The baseline: the least that Django can do behind the same server and middleware."""

import asyncio

from django.http import HttpResponse, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.template import engines
from django.urls import include, path

from tests.bench.models import Line

LINE = engines["django"].from_string("<p data-entry>{{ line.text }}</p>")
PAGE = engines["django"].from_string("""<!DOCTYPE html><title>Bare</title>
<meta name="htmx-config" content='{"includeIndicatorStyles": false}'>
<script defer src="{% static 'django_htmx/htmx-2.min.js' %}"></script><script defer src="/bare/script/"></script>
<form hx-post="/bare/write/" hx-swap="none" hx-headers='{"X-CSRFToken": "{{ token }}"}'><input name="command"></form>
<main></main>""")
SCRIPT = """const source = new EventSource("/bare/stream/");
source.onopen = () => (document.body.dataset.connected = "");
source.onmessage = ({ data }) => document.querySelector("main").insertAdjacentHTML("afterbegin", data);"""
listeners = set()


def write(request):
    html = LINE.render({"line": Line.objects.create(text=request.POST["command"])})
    for loop, queue in list(listeners):
        loop.call_soon_threadsafe(queue.put_nowait, html)
    return HttpResponse(html)


def stream(request):
    async def lines():
        listener = (asyncio.get_running_loop(), asyncio.Queue())
        listeners.add(listener)
        try:
            yield ":\n\n"
            while True:
                yield f"data: {await listener[1].get()}\n\n"
        finally:
            listeners.discard(listener)

    return StreamingHttpResponse(lines(), content_type="text/event-stream")


urlpatterns = [
    path("bare/", lambda request: HttpResponse(PAGE.render({"token": get_token(request)}))),
    path("bare/script/", lambda request: HttpResponse(SCRIPT, content_type="text/javascript")),
    path("bare/write/", write),
    path("bare/stream/", stream),
    path("", include("campaign.config.urls")),
]
