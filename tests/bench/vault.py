"""The import of a large vault, against the Markdown library drawing the same notes."""

import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.urls import reverse
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from rolls.campaign_file.steps import finish
from rolls.vault.files import in_folder
from rolls.vault.services import importing
from tests.bench.against_django import timed
from tests.bench.bystander import Bystander
from tests.bench.figures import Figure, ratio
from tests.bench.heavy import Gm, peak_megabytes
from tests.bench.stage import Table
from tests.real_server import MANAGE
from tests.rolls.vault.vaults import written, zipped
from tests.tables import by_gm

FOLDERS = {"Scenes": 60, "NPCs": 200, "Places": 500, "Groups": 140, "Things": 300, "Lore": 800}
# The best round counts, which leaves out what a process does only once.
ROUNDS = 3


def large_vault():
    """As in public vaults, a note has about 4,000 characters, 50 to a line. One in three has a secret."""
    chance = Random(0)
    vocabulary = ["".join(chance.choices("aeéioulmnrstbcdp", k=chance.randint(3, 9))) for _ in range(20_000)]

    def words(count):
        return " ".join(chance.choices(vocabulary, k=count)).capitalize()

    def section():
        links = [f"[[{chance.choice(titles)[1]}]]" for _ in range(2)]
        prose = f"{words(20)} {links[0]} **{words(2)}** {words(20)}.\n\n{words(30)} {links[1]}, *{words(3)}*."
        return f"## {words(3)}\n\n{prose}\n\n" + "\n".join(f"- {words(4)}" for _ in range(12))

    titles = [(folder, f"{words(2)} {chance.choice(vocabulary)}") for folder, n in FOLDERS.items() for _ in range(n)]
    starts = {
        "Scenes": "> [!read-aloud]\n> Rain.\n\n> [!clue] Silk (Perception + Investigation, 2)\n> Red.\n\n",
        "NPCs": "Strength 3, Wits 2, Brawl 2\n\n",
    }
    secrets = {0: "%%{}%%", 3: "## Secrets\n{}"}
    return {
        f"{folder}/{title}.md": f"---\naliases: [{words(2)}]\ntags: [{words(1)}]\n---\n{starts.get(folder, '')}"
        + "\n\n".join([*(section() for _ in range(4)), secrets.get(number % 6, "").format(words(20))])
        for number, (folder, title) in enumerate(titles)
    }


def in_long_paragraphs(vault):
    """The same words, with no list and few headings. The library draws them three times faster."""
    return {path: re.sub(r"\n+- |(?<=[^\W\d])\n+## (?!Secrets)", " ", text) for path, text in vault.items()}


def against_rendering(name, vault):
    library, ours, theirs = MarkdownIt(), [], []
    with TemporaryDirectory() as temporary:
        folder = written(vault, Path(temporary))
        for _ in range(ROUNDS):
            author = by_gm(Table().campaign)
            spent, plan = timed(lambda author=author: finish(importing(author, in_folder(folder))))
            assert (len(list(plan)), plan.unread) == (len(vault), [])
            ours.append(spent)
            theirs.append(timed(lambda: [library.render(text) for text in vault.values()])[0])
    return ratio(f"{name} / rendering them", min(ours), min(theirs), 3)


def beside_a_table(server, vault):
    gm = Gm(server, table := Table(), None)
    address = reverse("import_notes", args=[table.campaign.key])
    preview = gm.follow(gm.client.post(address, files={"files": ("vault.zip", zipped(vault))}))
    hidden = LexborHTMLParser(preview.text).css("#vault-preview [type=hidden]")
    form = {field.attrs["name"]: field.attrs["value"] for field in hidden} | {"confirm": ""}
    figure = Bystander(server).during("import of 2,000 notes", lambda: gm.follow(gm.client.post(address, data=form)))
    assert table.campaign.entries.get().for_gm.created == len(vault)
    return figure


def a_large_vault(server):
    vault = large_vault()
    with TemporaryDirectory() as name:
        written(vault, Path(name))
        command = [*MANAGE, "import_notes", name, "--campaign", Table().campaign.key]
        process = subprocess.Popen(command, env=server.environment, stdout=subprocess.DEVNULL)
        # The peak that `wait4` gives would start from this process's own.
        while process.poll() is None:
            with suppress(TypeError, OSError):  # It has just ended.
                peak = peak_megabytes(process.pid)
            time.sleep(0.05)
        assert process.returncode == 0
    yield Figure("import of 2,000 notes: peak memory, in MB", round(peak), 200)
    yield beside_a_table(server, vault)
    yield against_rendering("import of 2,000 notes", vault)
    yield against_rendering("import of 2,000 notes of long paragraphs", in_long_paragraphs(vault))
