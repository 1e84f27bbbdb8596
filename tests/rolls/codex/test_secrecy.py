"""A player receives the same bytes with and without the GM's secrets, in stories drawn from a seed."""

from random import Random

import pytest
from django.db import transaction
from django.urls import reverse

from campaign import journal
from campaign.codex import services as codex
from campaign.codex.viewers import SORTS
from campaign.journal.revisions import Revision
from campaign.models import Meeting
from campaign.pictures.store import add_picture
from rolls.clues import services as clues
from rolls.evening import recap
from rolls.scenes import stage
from tests.pictures import png
from tests.seated import MASKED_CSRF_TOKEN, Phone
from tests.tables import by_gm, named

# Those who are not known have the names of some who are, and of nothing.
KNOWN = {"page": ("Weavers", "Quay"), "character": ("Roche",), "scene": ("Morgue",), "clue": ("Silk",)}
UNKNOWN = {"page": ("Roche", "Cabal"), "character": ("Judas", "Quay"), "scene": ("Crypt",), "clue": ("Weavers",)}
NAMES = sorted({name for world in (KNOWN, UNKNOWN) for names in world.values() for name in names} | {"Mask"})
# An alias that the GM links by in the open is no longer a secret.
LINKED = [name for name in NAMES if name != "Mask"]
OPEN_WORDS, SECRET_WORDS = ("river", "loom", "dawn"), ("poison", "traitor")
PASSAGES = (" %%{}%%", " <!-- {} -->", " [spoiler]{}[/spoiler]", "\n\n> [!secret]\n> {}", "\n\n> [!gm]- Note\n> {}")
ENDINGS = ("\n\n## Secrets\n{}", "\n\n%% {}", "\n\n# MJ\n\n{}\n\n## More\n{}")
# The first is embedded in the open, and the others only where no player reads.
COLOURS = {"open.png": "red", "hidden.png": "blue", "unknown.png": "green"}


class Story:
    """Its secrets are drawn from a generator of their own, so that the rest is the same without them."""

    def __init__(self, campaign, seed, *, has_secrets):
        self.campaign, self.has_secrets = campaign, has_secrets
        self.chance, self.secret_chance = Random(seed), Random(-seed - 1)

    def secret(self):
        pick = self.secret_chance.choice
        words = f"{pick(SECRET_WORDS)} {pick(OPEN_WORDS)} [[{pick(NAMES)}]] ![[hidden.png]] [[{pick(NAMES)}|x]]"
        return words if self.has_secrets else ""

    def text(self):
        def hidden(forms):
            return self.secret_chance.choice(forms).replace("{}", self.secret()) if self.has_secrets else ""

        def paragraph():
            word, (one, other) = self.chance.choice(OPEN_WORDS), self.chance.sample(LINKED, 2)
            return f"The {word} [[{one}]] and [[{other}|someone]] ![[open.png]]{hidden(PASSAGES)}"

        return "\n\n".join(paragraph() for _ in range(self.chance.randint(1, 3))) + hidden(ENDINGS)

    def row(self, sort, key, name, text, **more):
        values = {
            "page": {"title": name, "text": text},
            "character": {"name": name, "description": text, "gm_notes": self.secret(), "is_player": False}
            | {"vitality": 1, "max_vitality": 1, "in_scene": False},
            "scene": {"title": name, "players_text": text, "gm_text": self.secret()},
            "clue": {"title": name, "text": text, "gm_note": self.secret()},
        }[sort]
        return SORTS[sort].objects.create(campaign=self.campaign, key=key, **values | more)

    def tell(self):
        campaign, gm = self.campaign, by_gm(self.campaign)
        bob, jeanne = (named(campaign, name).key for name in ("Bob", "Jeanne"))
        files = list(COLOURS)[: None if self.has_secrets else 1]
        pictures = {name: add_picture(campaign, png(COLOURS[name])) for name in files}
        with journal.record(gm) as recording:
            recording.facts = codex.PageEdit(action="created", key="all", title="All")
            for name, picture in pictures.items():
                codex.attach(recording, name, picture)
            for sort, names in UNKNOWN.items() if self.has_secrets else ():
                for name in names:
                    text = f"{self.secret()} ![[unknown.png]]"
                    self.row(sort, f"unknown-{name}", name, text, picture=pictures["unknown.png"])
            rows = {name: self.row(sort, name, name, self.text()) for sort, names in KNOWN.items() for name in names}
            roche = rows["Roche"]
            roche.shows_description, roche.aliases = self.chance.random() < 0.5, "Mask" * self.has_secrets
            roche.description = roche.description if roche.shows_description else self.secret()
            roche.save()
            rows["Morgue"].roles.create(character=roche)
            if self.has_secrets:
                judas = campaign.characters.get(key="unknown-Judas")
                judas.hidden = True
                judas.save()
                rows["Morgue"].roles.create(character=judas)
        stage.play(gm, "Morgue")
        codex.give(gm, "Weavers")
        recap.write(gm, f"We heard of {', of '.join(NAMES)}.")
        codex.give(gm, "Quay", [bob])
        clues.give(gm, "Silk", self.chance.choice([[], [bob]]))
        if self.has_secrets:
            codex.give(gm, "unknown-Cabal", [jeanne])
            codex.give(gm, "Quay", [jeanne])
            codex.save_page(gm, Revision({"text": rows["Quay"].text + self.secret()}), "Quay")


def received(phone, picture_keys):
    refs = [f"{sort}-{name}" for sort, names in KNOWN.items() for name in names]
    refs += [f"{sort}-unknown-{name}" for sort, names in UNKNOWN.items() for name in names]
    answers = {ref: phone.client.get(phone.url("seat_look_up", ref)) for ref in refs}
    answers |= {word: phone.get("seat_search", q=word) for word in (*OPEN_WORDS, *SECRET_WORDS, *NAMES)}
    answers["journal"] = phone.get("seat_journal")
    texts = {name: f"{answer.status_code} {answer.text}" for name, answer in answers.items()}
    texts |= {name: str(phone.client.get(reverse("picture", args=[key])).status_code) for name, key in picture_keys}
    texts["page"] = phone.everything()
    for key in phone.seat.campaign.entries.values_list("key", flat=True):
        texts = {name: text.replace(key, "KEY") for name, text in texts.items()}
    return {name: MASKED_CSRF_TOKEN.sub("", text) for name, text in texts.items()}


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.both_databases), 1, 2])
def test_pages_links_backlinks_search_and_pictures_are_the_same_without_the_secrets(d10, seed):
    bob, tv = Phone(d10, "Bob"), Phone(d10)
    with transaction.atomic():
        picture_keys = [(name, add_picture(d10, png(colour)).key) for name, colour in COLOURS.items()]
        transaction.set_rollback(True)
    worlds = []
    for has_secrets in (False, True):
        with transaction.atomic():
            Story(d10, seed, has_secrets=has_secrets).tell()
            bob.post(
                "seat_party_page", text=" ".join(f"[[{name}]]" for name in [*NAMES, *COLOURS]) + " ![[hidden.png]]"
            )
            assert Meeting.objects.filter(character__key="Roche").exists()
            worlds.append([received(phone, picture_keys) for phone in ([bob] if seed else [bob, tv])])
            transaction.set_rollback(True)
    for without, with_secrets in zip(*worlds, strict=True):
        for name, text in without.items():
            assert with_secrets[name] == text, name
    known = worlds[1][0]
    assert [known[name] for name in COLOURS] == ["200", "404", "404"]
    assert any("data-backlinks" in text for text in known.values())
    assert all(each in known["page"] for each in ('data-page="Quay"', 'data-met="Roche"', 'data-clue="Silk"'))
    assert any("<mark>" in known[word] for word in OPEN_WORDS)
