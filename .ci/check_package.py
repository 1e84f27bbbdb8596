"""Install Paravent in a fresh environment, then play with it from outside the checkout.

.venv/bin/python .ci/check_package.py [WHAT]   WHAT is anything that pip installs; by default, a wheel built here
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PASSWORD = "correct horse"


def build_wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    [wheel] = folder.glob("paravent-*.whl")
    return wheel


def install(what, venv):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([*PIP, "--python", venv / "bin/python", "install", "--no-compile", what], check=True)
    return venv / "bin/paravent"


def post(client, path, **fields):
    answer = client.post(path, data=fields, headers={"X-CSRFToken": client.cookies["csrftoken"]})
    assert answer.status_code < 400, f"{path}: {answer.status_code}"


def play(client, welcome, add_demos):
    client.get(welcome).raise_for_status()
    post(client, welcome, username="gm", password1=PASSWORD, password2=PASSWORD)
    screen = json.loads(add_demos())["d10"]["screen"]
    client.headers["HX-Request"] = "true"
    post(client, f"{screen}command/", command="bob dex+ath", token="first")
    del client.headers["HX-Request"]

    page = client.get(screen, headers={"Accept-Language": "fr"}).raise_for_status().text
    assert "data-entry=" in page, "The roll is not in the journal."
    assert "Lancer" in page, "The French catalogue is missing."
    files = set(re.findall(r'"(/static/[^"#]+)', page))
    assert {".css", ".js"} <= {Path(file).suffix for file in files}, files
    for file in files:
        assert "immutable" in client.get(file).raise_for_status().headers["Cache-Control"], file


def check(paravent, home):
    as_user = {"cwd": home, "env": {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}, "text": True}
    with subprocess.Popen([paravent, "--no-browser", "--port", "0"], stdout=subprocess.PIPE, **as_user) as server:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                line = server.stdout.readline()
                assert line, "The server did not start."
                printed += line
            site, welcome = re.search(r"(http://\S+?)(/accounts/welcome/\S+)", printed).groups()
            demo = [paravent, "demo", "--owner", "gm", "--json"]
            with httpx.Client(base_url=site, trust_env=False, timeout=120) as client:
                play(client, welcome, lambda: subprocess.check_output(demo, **as_user))
        finally:
            server.terminate()
    assert (home / ".local/share/paravent/paravent.sqlite3").is_file(), printed


with tempfile.TemporaryDirectory(prefix="paravent-package-") as name:
    folder = Path(name)
    (folder / "home").mkdir()
    check(install(sys.argv[1] if sys.argv[1:] else build_wheel(folder), folder / "venv"), folder / "home")
