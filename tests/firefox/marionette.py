"""Drives a stock Firefox, which Playwright cannot, by its own protocol: `length:[JSON]` over a loopback socket."""

import base64
import json
import socket
import subprocess
import time

PATIENCE_SECONDS = 60
ENTER = "\ue007"
# Firefox picks a free port, and looks up no name: it has nobody to call but the server under test.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


def until(attempt, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := attempt()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, program, profile, preferences):
        profile.mkdir()
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in (PREFERENCES | preferences).items())
        (profile / "user.js").write_text("".join(lines))
        self.port_file, self.stream = profile / "MarionetteActivePort", None
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        with profile.with_suffix(".log").open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def connect(self, width, height):
        port = until(lambda: self.port_file.exists() and self.port_file.read_text(), "Firefox to start")
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE_SECONDS * 2) as connection:
            self.stream = connection.makefile("rwb")
        self._receive()  # Its greeting.
        self.version = self.send("NewSession")["capabilities"]["browserVersion"]
        self.send("SetWindowRect", width=width, height=height)

    def close(self):
        if self.stream:
            self.stream.close()
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def _receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has closed the connection."
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _kind, _number, error, result = self._receive()
        assert not error, f"{command}: {error['message']}"
        return result

    def go(self, url):
        self.send("Navigate", url=url)

    def find(self, selector):
        """Waits for it to be in the page."""
        found = until(lambda: self.send("FindElements", using="css selector", value=selector), selector)
        return next(iter(found[0].values()))

    def click(self, selector):
        self.send("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self.find(selector), text=text)

    def text(self, selector):
        return self.send("GetElementText", id=self.find(selector))["value"]

    def style(self, selector, name):
        return self.send("GetElementCSSValue", id=self.find(selector), propertyName=name)["value"]

    def photograph(self, path):
        path.write_bytes(base64.b64decode(self.send("TakeScreenshot", full=False)["value"]))
