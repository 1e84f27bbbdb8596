"""A Discord and a mail server on loopback."""

import json
import re
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

from aiosmtpd.controller import Controller
from django.db import transaction
from django.utils import timezone

from campaign.models.journal import EVERYONE
from rolls.models import Contact, Webhook
from rolls.outbox import sender, webhooks

TOKEN = "s3cret-T0ken"
STALL = "stall"


class Discord:
    """It gives the answers in `script` first, each a status, a body and headers, and then behaves."""

    def __init__(self):
        self.script, self.requests, self.channel, self.embeds = [], [], {}, {}
        self.stalled, self.released = threading.Event(), threading.Event()
        discord = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
                discord.requests.append((self.command, self.path, body))
                scripted = discord.script.pop(0) if discord.script else (None, {}, {})
                if scripted == STALL:
                    discord.stalled.set()
                    discord.released.wait(30)
                    return
                status, reply, headers = scripted
                if not status:
                    status, reply = discord.behave(self.command, self.path, body)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode() if reply else b"")

            do_GET = do_POST = do_PATCH = do_DELETE = answer  # noqa: N815

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.address = f"http://{self.host}/api/webhooks/1/{TOKEN}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.server.shutdown()
        self.server.server_close()

    @property
    def texts(self):
        return list(self.channel.values())

    def behave(self, method, path, body):
        if method != "DELETE" and not 0 < len(body["content"].strip().encode("utf-16-le")) // 2 <= 2000:
            return 400, {"code": 50035}
        embeds = [each["description"] for each in body.get("embeds", [])]
        if sum(map(len, embeds)) > 6000:
            return 400, {"code": 50035}
        message = str(len(self.requests)) if method == "POST" else re.search(r"/messages/(\d+)", path)[1]
        if method != "POST" and message not in self.channel:
            return 404, {"code": 10008}
        if method == "DELETE":
            del self.channel[message]
            return 204, {}
        if "embeds" in body:  # An edit leaves alone what it does not name.
            self.embeds[message] = embeds
        self.channel[message] = "\n".join([body["content"], *self.embeds.get(message, [])])
        return (200, {"id": message}) if method == "PATCH" or "wait=true" in path else (204, {})


class MailServer:
    """It refuses recipients with the replies in `script`, and then takes everything."""

    def __init__(self):
        self.script, self.mails = [], []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    async def handle_RCPT(self, _server, _session, envelope, address, _options):  # noqa: N802
        if self.script:
            return self.script.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def link(self, word):
        return re.search(rf"\S*/mail/{word}/\S+", self.mails[-1].get_content())[0]


def deliver(*, later=False):
    """One look of the sender's, in this thread. `later` is once every delay has passed."""
    if later:
        Webhook.objects.update(due=timezone.now())
        Contact.objects.update(due=timezone.now(), quiet_until=timezone.now())
    for delivery in list(sender.deliveries()):
        delivery()


def newest_on_discord(campaign):
    """What a webhook would be sent of the last few entries, and of who is awaited."""
    public = campaign.entries.filter(audience=EVERYONE).order_by("-pk").values_list("pk", flat=True)
    with transaction.atomic(), patch.object(webhooks, "call", return_value=webhooks.Receipt("1", 0)) as call:
        Webhook.objects.all().delete()
        start = public[6:7].first() or 0
        Webhook.objects.create(campaign=campaign, address="nowhere", language="en", start=start, cursor=start)
        deliver()
        hook = Webhook.objects.get()
        transaction.set_rollback(True)
    assert hook.failures == 0
    return "\n".join(map(str, [*call.call_args_list, *hook.told]))
