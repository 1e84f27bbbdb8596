"""Markup and template syntax, typed into every text field, stay text wherever a route shows them."""

import csv
import io
import json
import re
from collections import defaultdict
from html import unescape
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from campaign.catalog import services as catalog_edits
from campaign.catalog.services import save_heading
from campaign.codex import services as codex
from campaign.codex.calendar import set_date
from campaign.journal import Author
from campaign.journal.corrections import correct
from campaign.journal.notes import open_chapter, write_note
from campaign.journal.reveals import reveal
from campaign.lists.services import count_line
from campaign.models import Campaign, Entry, Line, SavedSpell
from campaign.seats.services import version_of
from campaign.sheets import services as edits
from rolls.checks import repeats
from rolls.clues import services as knowledge
from rolls.combat import prepared as prepared_fights
from rolls.combat import services as fights
from rolls.evening import recap
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell, spell_of
from rolls.models import Request, Task
from rolls.notebook.services import write_party_page
from rolls.play.acts import perform
from rolls.requests import asks, messages, player_dice
from rolls.rules.adjustments import GiveCondition
from rolls.rules.checks import Roll, Words
from rolls.rules.dice.faces import TypedCup
from rolls.rules.plans import Recruit, Side
from rolls.rules.tasks import Opening
from tests.rolls.commands.box import run
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import named, save_line
from tests.test_routes import filled, routes, visit

MARKUP = "\"'><zq>{{7|add:7}}{%zq%}%(z)s{0}&lt;\\"
FIELDS = {"campaign", "hero", "foe", "description", "gmnotes", "trait", "gauge", "gear", "speciality", "condition"}
FIELDS |= {"fight", "prepared", "chapter", "note", "reason", "intent", "declined", "diary", "account"}
FIELDS |= {
    "imported",
    "label",
    "scene",
    "playerstext",
    "clue",
    "cluetext",
    "message",
    "corrected",
    "spell",
    "spellnote",
    "task",
}
FIELDS |= {"recap", "heading", "line", "linenote", "page", "pagetext", "date", "party"}
UNESCAPED = re.compile(r"<[Zz][Qq]|[Zz][Qq][a-z]+\\?(?:\"(?:'|&#x27;)|&quot;')")
# As typed, in JSON, and in a pasted table.
WHOLE = (MARKUP, json.dumps(MARKUP)[1:-1], '"' + MARKUP)
# These escape for forums, in ways of their own that their tests cover.
FOR_FORUMS = {"journal_copy", "forum_text"}


def typed(field):
    return f"Zq{field}{MARKUP}"


class Reader:
    """Checks all that it is given, and remembers which fields it has met."""

    def __init__(self):
        self.met, self.faults = set(), set()

    def read(self, answer, where):
        assert answer.status_code < 500, where
        assert not re.search(r"<zq|\{\{7", str(answer.headers), re.IGNORECASE), where
        assert answer["X-Content-Type-Options"] == "nosniff"
        kind = answer.get("Content-Type", "").partition(";")[0]
        if kind == "text/event-stream":
            for event in re.findall(r"^data: (\{.*)", answer.text, re.MULTILINE):
                for name, parts in json.loads(event).items():
                    html = "".join(html for _, html in parts)
                    # The journal page is sent its changed entries as text, and parses them itself.
                    self._html(unescape(html) if name == "changed" else html, where)
        elif kind == "text/html":
            self._html(answer.text, where)
        elif kind not in ("text/plain", "application/json") and (answer.streaming or answer.content):
            assert answer["Content-Disposition"].startswith("attachment"), where
        return answer

    def _html(self, html, where):
        html = re.sub(r"</?mark>", "", html)  # Search marks the words that it found.
        for raw in UNESCAPED.finditer(html):
            self.faults.add(f"{where}: not escaped: {html[max(0, raw.start() - 60) : raw.end()]}")
        for values in re.findall(r"hx-vals=([\"'])(.*?)\1", html):
            assert isinstance(json.loads(unescape(values[1])), dict), where
        for field, rest in re.findall(r"(?<![A-Za-z0-9]{8})Zq([a-z]+)(?=(\\?[\"&].{0,60}))", unescape(html)):
            self.met.add(field)
            is_whole = rest.startswith(WHOLE) or "…" in rest
            if not is_whole and where.split()[0] not in FOR_FORUMS:
                self.faults.add(f"{where}: altered: {field}{rest}")


def write_sheets(gm, hero, foe):
    change_settings(gm, {"name": typed("campaign"), "players_roll": True})
    trait = catalog_edits.save_trait(gm, None, {"name": typed("trait"), "kind": "skill"})
    catalog_edits.save_trait(gm, None, {"name": typed("gauge"), "kind": "gauge", "start": 3})
    gear = catalog_edits.save_gear(gm, None, {"name": typed("gear"), "kind": "weapon", "dice": "1d4"})
    catalog_edits.save_gear(gm, gear.key, {"skill": trait.key})
    shared = {f"value.{trait.key}": 2, f"speciality.{trait.key}": typed("speciality"), f"gear.{gear.key}": "carried"}
    shared |= {"description": typed("description"), "gm_notes": typed("gmnotes"), "max_vitality": 90, "vitality": 90}
    edits.edit_sheet(gm, hero, shared | {"name": typed("hero"), "open_to_player": True, "entelechie": 1})
    edits.edit_sheet(gm, foe, shared | {"name": typed("foe")})
    edits.set_archived(gm, edits.duplicate_sheet(gm, foe).key, True)
    return trait.key, gear.key


def play_with_them(gm, hero, foe, trait):
    """Leaves a fight running, another prepared, and requests waiting."""
    campaign, side = gm.campaign, Side(hero, (trait,))
    why = f" # {typed('reason')}"
    open_chapter(gm, typed("chapter"))
    write_note(gm, typed("note"))
    run(campaign, f"zqhero zqtrait{why}", f"zqhero zqtrait vs zqfoe{why}", f"!zqhero zqtrait{why}")
    reveal(gm, campaign.entries.latest("pk").key, hero)
    run(campaign, f"2d6{why}", f"zqhero zqgauge +1{why}", f"zqhero -1d4{why}", "undo", "zqfoe hide", "zqfoe show")
    scene = prepare_scene(campaign, typed("scene"), typed("foe"), players_text=typed("playerstext"), gm_text=MARKUP)
    for _ in range(2):
        clue = prepare_clue(campaign, scene, typed("clue"), trait, text=typed("cluetext"))
    run(campaign, "scene zqscene", f"search{why}")
    knowledge.give(gm, clue.key)
    prepare_scene(campaign, typed("scene"))
    spell = {"name": typed("spell"), "note": typed("spellnote"), "effect": "condition", "condition": typed("condition")}
    cast = spell_of(save_spell(gm, hero, spell))
    perform(gm, Roll((Side(hero, magic=True),), spell=cast, targets=(foe,)), TypedCup("9"))
    perform(gm, Roll((side,), opens=Opening(typed("task"), 99)))
    perform(gm, GiveCondition((hero, foe), typed("condition"), -1, 9))
    repeats.pin(gm, side, on=True)
    recruits = [Recruit(hero), Recruit(foe)]
    for lines in (["zqhero draw zqgear", "zqfoe > zqhero parry overrule", "end"], ["zqhero > zqfoe", "zqfoe pass"]):
        fights.start(gm, recruits, typed("fight"))
        run(campaign, *(line + why * (line != "end") for line in lines))
    prepared_fights.prepare(gm, typed("prepared"), recruits)
    asks.ask(gm, Roll((side,), reason=typed("intent")))
    asks.answer(gm, Request.objects.get(status="asked").key, granted=False, reason=typed("declined"))
    asks.ask(gm, Roll((side,), reason=typed("intent")))
    asks.ask(gm, Words(hero, reason=typed("intent")))
    line = {
        "heading_id": save_heading(gm, None, {"name": typed("heading")}).pk,
        "name": typed("line"),
        "note": typed("linenote"),
    }
    count_line(gm, hero, save_line(gm, hero, line | {"number": 1}).key, 1)
    codex.give(gm, codex.add_page(gm, typed("page"), kind="thread", text=typed("pagetext")).key)
    set_date(gm, typed("date"))
    write_party_page(gm, typed("party"), "")
    recap.write(gm, typed("recap"))
    messages.write_to(gm, hero, typed("message"))
    correct(gm, write_note(gm, "Typo").key, typed("corrected"))
    player_dice.hand_to_players(gm, Roll((Side(hero, (trait, "brawl")),), reason=typed("reason")))


def import_a_table(reader, client, campaign):
    table = io.StringIO()
    csv.writer(table).writerows([["Name", "Description", typed("label")], [typed("imported"), typed("description"), 2]])
    url = reverse("import_sheets", args=[campaign.key])
    file = SimpleUploadedFile("<zq>{{7|add:7}}.csv", table.getvalue().encode())
    reader.read(client.post(url, {"file": file}), "import_sheets")
    fields = {"text": table.getvalue(), "label": typed("label"), "meaning": "+skill"}
    preview = reader.read(client.post(url, fields), "import_sheets")
    assert client.post(url, fields | {"confirm": "1", "previewed": preview.context["digest"]}).status_code == 302
    for route in (url, reverse("import_campaign")):
        damaged = SimpleUploadedFile("<zq>.json", json.dumps({"format": typed("label"), typed("label"): 1}).encode())
        reader.read(client.post(route, {"file": damaged}), f"{route} refused")


def admin_pages():
    for model in admin.site._registry:
        prefix = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{prefix}_changelist")
        rows = model._default_manager.order_by("-pk")
        if model is Entry:
            rows = {entry.kind: entry for entry in rows.reverse()}.values()
        else:
            rows = [row for row in rows if "Zq" in str(row)][:1]
        for row in rows:
            views = ("change",) if model is Entry else ("change", "delete", "history")
            yield from (reverse(f"{prefix}_{view}", args=[row.pk]) for view in views)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("system", "language", "names"), [("d10", "fr", "Bob Sbire"), ("d20", "en", "Thorveld Pirate")]
)
def test_what_is_typed_stays_text(demos, gm, monkeypatch, system, language, names):
    campaign, reader = demos[system], Reader()
    amend(gm, username=typed("account"), is_staff=True, is_superuser=True)
    author, (hero, foe) = Author(campaign, gm.username), (named(campaign, name).key for name in names.split())
    trait, gear = write_sheets(author, hero, foe)
    play_with_them(author, hero, foe, trait)
    client, guest, phone, tv = Client(), Client(), Phone(campaign, typed("hero")), Phone(campaign)
    client.force_login(gm)
    for each in (client, guest, phone.client, tv.client):
        each.cookies[settings.LANGUAGE_COOKIE_NAME] = language
    reader.read(phone.post("seat_notes", notes=typed("diary"), seen=version_of("")), "seat_notes")
    import_a_table(reader, client, campaign)

    # The test client copies the context of each template, which is slow.
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *_, **__: None)
    prepared = prepared_fights.prepared(campaign)
    keys = {"campaign_key": campaign.key, "sheets": hero, "cast": hero, "traits": trait, "gear": gear}
    keys |= {
        "journal": campaign.entries.filter(kind="sheet").earliest("pk").key,
        "requests": Request.objects.last().key,
    }
    keys |= {
        "pages": (page := campaign.pages.get(title=typed("page")).key),
        "codex": f"page-{page}",
        "notebook": "people",
    }
    keys |= {"prepared": next(each.key for each in prepared if each.name == typed("prepared"))}
    keys |= {"scenes": campaign.scenes.first().key, "clues": campaign.clues.first().key}
    keys |= {"tasks": Task.objects.get().key, "spells": SavedSpell.objects.get().key}
    keys |= {"lists": campaign.headings.last().key, "lines": Line.objects.last().key}
    keys |= {"secret": phone.seat.secret, "invite": phone.seat.key}
    query = urlencode(dict.fromkeys(("q", "command", "reason", "intent", "name", "next"), typed("query")))
    choices = [
        f"who={hero}&mode={mode}&trait_0={trait}&target={foe}" for mode in ("action", "attack", "opposed", "magic")
    ]
    previews = [urlencode({"command": line}) for line in ("zq", "zqhero zqtrait", "zqhero > zqfoe", "zqhero -2")]
    extras = {"panel": choices, "seat_chances": choices, "command_preview": previews, "find_characters": ["q=zq"]}
    extras |= {name: ["q=zq"] for name in ("journal", "seat_journal", "search", "seat_search")}
    extras["hand_over"] = [f"from={hero}"]
    extras["journal_copy"] = [f"secrets=on&format={each}" for each in ("bbcode", "markdown", "text")]
    for name, pattern in routes():
        if name.startswith("admin:"):
            continue
        readers = [(phone.client, phone), (tv.client, tv)] if "seat_key" in pattern else [(client, phone)]
        for browser, at in readers + [(guest, phone)] * (name in ("join", "login")):
            url = filled(pattern, defaultdict(lambda: "unknown", keys, seat_key=at.seat.key))
            visits = [("get", each) for each in ["", *extras.get(name, [])]]
            if system == "d20":  # Refusals and echoes are the same for both systems.
                visits = [("post", ""), *visits, ("get", query)]
            for method, asked in visits:
                answer = reader.read(visit(browser, method, f"{url}?{asked}")[0], f"{name} {method}")
                if answer.status_code == 405 and method == "get":
                    break
    if system == "d10":  # The admin site is slow, and the same for both systems.
        for url in ["/admin/", *admin_pages()]:
            reader.read(client.get(url), url)

    cast = client.get(reverse("export_cast", args=[campaign.key])).content.decode("utf-8-sig")
    assert '"{}"'.format(typed("hero").replace('"', '""')) in cast
    file = SimpleUploadedFile("<zq>.json", client.get(reverse("export_campaign", args=[campaign.key])).content)
    screen = reader.read(client.post(reverse("import_campaign"), {"file": file}, follow=True), "imported screen")
    assert screen.redirect_chain
    assert Campaign.objects.filter(name=typed("campaign")).count() == 2

    assert not reader.faults, "\n".join(sorted(reader.faults))
    assert reader.met >= FIELDS
