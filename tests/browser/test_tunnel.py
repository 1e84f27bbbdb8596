"""Behind a real nginx that holds streams back, rewrites the host and says nothing of HTTPS, as a tunnel may."""

import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.real_server import OWNER, OWNER_PASSWORD

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%d ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        location / {
            proxy_pass %s;
            proxy_ignore_headers X-Accel-Buffering;
        }
    }
}
"""
pytestmark = pytest.mark.skipif(not NGINX, reason="This test needs nginx. On Debian: apt install nginx-light")


@pytest.fixture
def tunnel(idle_server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    idle_server.start("--url", url := f"https://localhost:{port}")
    subprocess.run(CERTIFY.split(), cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "nginx.conf").write_text(CONFIGURATION % (port, idle_server.url))
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        for _ in range(200):
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield url
        process.terminate()


def test_a_table_plays_through_a_tunnel_that_holds_streams_back(chromium, idle_server, tunnel):
    demo, options = idle_server.add_demos()["d10"], {"base_url": tunnel, "locale": "en", "ignore_https_errors": True}
    with chromium.new_context(**options) as laptop, chromium.new_context(**options, **PHONE) as phone:
        page, asked = laptop.new_page(), []
        page.goto(demo["screen"])
        page.fill("[name=username]", OWNER)
        page.fill("[name=password]", OWNER_PASSWORD)
        page.press("[name=password]", "Enter")
        phone.on("request", lambda request: "/stream/" in request.url and asked.append(request.url))
        bob, screen = Phone.by_link(phone.new_page(), demo["invites"]["Bob"]), GmScreen(page)
        assert asked[0].endswith("&probe")
        assert asked[1].endswith("&poll=")

        for vitality, line in ((13, "bob -2"), (15, "undo")):
            page.fill("[name=command]", line)
            page.press("[name=command]", "Enter")
            bob.expect_vitality(vitality)
            expect(screen.page.locator("[data-character=Bob]")).to_have_attribute("data-vitality", str(vitality))
        expect(page.locator("[data-part=presence]")).to_contain_text("1 at the table")
        expect(bob.offline).to_be_hidden()
        assert not bob.reloaded
        assert not asked[-1].endswith(("&probe", "&poll="))
        page.goto(demo["screen"] + "invite/")
        expect(page.locator("[data-seat=Bob] .address")).to_contain_text(f"{tunnel}/join/")
