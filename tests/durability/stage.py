"""The real server on the test database, forked from a process that has already imported it, and a GM's browser."""

import multiprocessing
import secrets
from copy import deepcopy

import httpx
from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaign.hosting import server
from tests.campaign.admin.admin_page import AdminPage

APPLICATION_NAME = "server under test"
CSRF = "c" * 32

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["campaign.config.asgi", "campaign.config.urls", __name__])


def _serve(listener, database, secret_key):
    settings.DATABASES["default"].update(database)
    settings.SECRET_KEY = secret_key
    server.run(listener, workers=1)


class Server:
    """The port stays open between two lives, so a client need not ask when the next one is ready."""

    def __init__(self, patience=None):
        """`patience` shortens the wait for a lock or a connection, in seconds."""
        self.listener = server.listen(server.LOOPBACK, 0)
        self.url = f"http://{server.LOOPBACK}:{self.listener.getsockname()[1]}"
        options = deepcopy(connection.settings_dict["OPTIONS"])
        if connection.vendor == "postgresql":
            options["application_name"] = APPLICATION_NAME
            if patience:
                options["pool"]["timeout"] = patience
                options["options"] = f"-c lock_timeout={patience * 1000:.0f}"
        elif patience:
            options["timeout"] = patience
        self._database = {"NAME": connection.settings_dict["NAME"], "OPTIONS": options}
        self.start()

    def start(self):
        arguments = (self.listener, self._database, settings.SECRET_KEY)
        self.process = _forks.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()

    def kill(self):
        self.process.kill()
        self.process.join()


class Tab:
    """A logged-in GM's page on one campaign."""

    def __init__(self, server, campaign, user):
        logged_in = Client()
        logged_in.force_login(user)
        cookies = {settings.CSRF_COOKIE_NAME: CSRF, settings.SESSION_COOKIE_NAME: logged_in.session.session_key}
        self.campaign = campaign
        self.http = httpx.Client(
            base_url=server.url,
            cookies=cookies,
            headers={"X-CSRFToken": CSRF},
            timeout=30,
            transport=httpx.HTTPTransport(verify=False),
        )

    def url(self, route, *keys):
        return reverse(route, args=[self.campaign.key, *keys])

    def act(self, route, *keys, token=None, **fields):
        fields["token"] = token or secrets.token_hex(8)
        return self.http.post(self.url(route, *keys), data=fields, headers={"HX-Request": "true"})

    def type(self, line, token=None):
        return self.act("command", command=line, token=token)


class Editor(AdminPage):
    """The sheet editor, opened now and saved later."""

    def __init__(self, tab, character):
        super(AdminPage, self).__init__()
        self.client, self.url = tab.http, tab.url("edit_character", character.key)
        self._read(self.client.get(self.url))

    def handle_starttag(self, tag, attrs):
        if ("type", "radio") not in attrs or "checked" in dict(attrs):
            super().handle_starttag(tag, attrs)

    def send(self, **changes):
        fields = self.values | {"token": secrets.token_hex(8)} | changes
        return self.client.post(self.url, data={name: value for name, value in fields.items() if value is not False})
