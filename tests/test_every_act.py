"""Every act of the GM's, by its route: done in secret, sent twice, undone. A new route needs one line here."""

import pytest
from django.db import transaction
from django.urls import resolve, reverse

from campaign.codex.services import add_page
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.models.journal import EVERYONE
from rolls.cast import services as switches
from rolls.combat import prepared as prepared_fights
from rolls.models import Request, Task
from rolls.play.table import Table
from rolls.rules.growth import BuyDot, next_dot
from rolls.rules.plans import Recruit
from tests.rolls.commands.box import run
from tests.rolls.maps.test_maps import blank_map, draw_room
from tests.rolls.play.script import key_of, state_of
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named, save_line
from tests.test_routes import WHO, filled, routes

WORDS = "Xanadu"
FIGHT = ("fight bob,sbire",)
ROLL = {"who": "{bob}", "trait_0": "dexterity", "reason": WORDS}
# By route: the lines typed beforehand, and what is sent. Its address names Bob, unless `at` says otherwise.
ACTS = {
    "roll": ((), ROLL),
    "roll_again": (("bob dex",), {}),
    "backlash": (("maelle paradox +6",), {"at": "{maelle}"}),
    "vitality": ((), {"amount": "1d6", "reason": WORDS}),
    "gauge": ((), {"gauge": "willpower", "points": -1}),
    "switch": ((), {"switch": "open_to_player", "on": True}),
    "condition": ((), {"name": WORDS}),
    "turn": (FIGHT, {"deed": "brief"}),
    "leave_fight": (FIGHT, {}),
    "flee": (FIGHT, {}),
    "invent_npc": ((), {"name": WORDS, "figure": 5, "weapon": "Syringe", "worth": "1d6"}),
    "invent_scene": ((), {"title": WORDS}),
    "invent_gear": ((), {"who": "{sbire}", "kind": "armour", "name": WORDS, "worth": 2}),
    "surrender": (FIGHT, {}),
    "start_fight": ((), {"everyone": True}),
    "start_prepared": ((), {}),
    "join_fight": (FIGHT, {"fighters": "{maelle}"}),
    "next": (FIGHT, {}),
    "end_fight": ((*FIGHT, "bob -1"), {}),
    "open_task": ((), ROLL | {"task_name": WORDS}),
    "continue_task": ((), {}),
    "put_task_away": ((), {}),
    "play_scene": ((), {}),
    "end_scene": (("scene attic",), {"scene": "attic"}),
    "search_scene": (("scene attic",), {"scene": "attic", "roll": "perception"}),
    "give_clue": ((), {}),
    "give_page": ((), {}),
    "show_room": ((), {}),
    "set_date": ((), {"date": WORDS}),
    "roll_request": ((), {}),
    "answer_request": ((), {"granted": True, "reason": WORDS}),
    "reply_request": ((), {"reason": WORDS}),
    "approve_dot": ((), {"request": "dot", "price": 0}),
    "mark_away": ((), {}),
    "write_to": ((), {"text": WORDS}),
    "journal_note": ((), {"text": WORDS}),
    "journal_chapter": ((), {"name": WORDS}),
    "command": ((), {"command": f"bob is {WORDS}"}),
    "rest": (("bob -3",), {"among": "{bob}", "days": 1}),
    "hand_over": ((), {"givers": "{sbire}", "gear": "club", "receiver": "{bob}"}),
    "move_belongings": ((), {"thing": WORDS, "number": 3}),
    "experience": (("bob experience +30",), {"dot": "athletics", "trait": "athletics", "rating": 2, "price": 4}),
    "keep_spell": ((), {"who": "{maelle}", "mode": "magic", "spell_name": WORDS}),
    "count_line": ((), {"amount": "+1"}),
    "reveal": ((f"!note {WORDS}",), {"to": EVERYONE}),
}
# They would show the table a scene, a clue or new foes.
REFUSED_IN_SECRET = {"mark_away", "play_scene", "give_clue", "start_prepared", "invent_scene", "give_page", "set_date"}
REFUSED_IN_SECRET |= {"show_room"}
# Secret hides the entry and not the effect. These change what the whole table has before its eyes.
SEEN_BY_ALL = {
    *("vitality", "condition", "command", "rest", "reveal", "continue_task", "put_task_away", "end_scene"),
    *("turn", "leave_fight", "flee", "surrender", "start_fight", "join_fight", "next", "end_fight"),
}
# These also change Bob's own sheet, clues or requests, or speak to him.
SEEN_BY_BOB = {
    *("gauge", "switch", "hand_over", "experience", "count_line", "move_belongings", "search_scene"),
    *("roll_request", "answer_request", "reply_request", "write_to"),
}
# They write nothing, or nothing that a player reads: that is checked with an empty sending.
UNTOLD = {
    *("panel", "controls", "roster", "prepared_roster", "forecast", "closing_preview", "choose_scene", "message"),
    "search",
    *("journal", "journal_stream", "journal_copy", "journal_copied", "undo", "correct", "pin", "unpin", "hand_back"),
    *("prepare_fight", "save_prepared", "discard_prepared", "edit_task", "new_spell", "edit_spell", "delete_spell"),
    *("new_clue", "edit_clue", "delete_clue", "add_line", "edit_line", "delete_line", "portrait"),
    *("new_page", "edit_page", "close_thread", "delete_page", "attach_picture", "show_description"),
    *("party_page", "forget_meetings", "new_room", "edit_room", "delete_room"),
    *("budget", "tally", "open_link", "close_link", "approve_newcomer", "send_back", "turn_away"),
    *("duplicate_character", "archive_character", "restore_character", "renew_seat", "redo"),
    # These act only by post, and tests/rolls/post sends them in secret.
    *("thread_read", "narrate", "remind", "mark_back", "play_orders"),
    *("note_on_character", "note_on_scene", "rename", "show_on_tv", "tv_off"),
    *(f"{verb}_heading" for verb in ("add", "rename", "raise", "lower", "retire", "restore")),
    *(f"{verb}_trait" for verb in ("raise", "lower", "retire", "restore")),
    *("retire_gear", "restore_gear", "raise_scene", "lower_scene", "add_scene", "delete_scene", "upload_picture"),
}


def is_answered_in_place(view):
    """Whether the screen can send it, as against a page of its own that has no Secret state."""
    while view and view.__code__.co_name != "answered":
        view = getattr(view, "__wrapped__", None)
    return bool(view)


@pytest.fixture
def table(d10):
    gm, bob = by_gm(d10), named(d10, "Bob")
    scene = prepare_scene(d10, "Cellar", "Sbire", players_text=WORDS)
    attic = prepare_scene(d10, "Attic", "Sbire")
    clue = prepare_clue(d10, attic, WORDS, "perception")
    prepared_fights.prepare(gm, "Brawl", [Recruit(bob.key), Recruit(key_of(d10, "Sbire"))])
    line = save_line(gm, bob.key, {"heading_id": d10.headings.first().pk, "name": "Gold", "number": 1})
    run(d10, "task lock *90", "bob dex into lock = 2 2 2 2")
    Phone(d10, "Bob").post("seat_ask", trait_0="wits")
    keys = {"campaign_key": d10.key, "cast": bob.key, "sheets": bob.key, "scenes": scene.key, "clues": clue.key}
    keys |= {"tasks": Task.objects.get().key, "requests": Request.objects.get().key, "lines": line.key}
    run(d10, "jeanne experience +9")
    dot = next_dot(Table(d10).game, Table(d10).state([jeanne := key_of(d10, "Jeanne")]).actor(jeanne), "athletics")
    Phone(d10, "Jeanne").post("seat_experience", trait="athletics", rating=dot.rating, price=dot.price)
    keys["dot"] = Request.objects.get(kind=BuyDot.kind).key
    keys["pages"] = add_page(gm, WORDS).key
    keys["codex"] = f"page-{keys['pages']}"
    keys["rooms"] = draw_room(blank_map(d10), WORDS).key
    keys["attic"] = attic.key
    keys["prepared"] = prepared_fights.prepared(d10)[0].key
    return keys | dict.fromkeys(
        ("journal", "traits", "gear", "lists", "spells", "invite", "newcomers", "pictures"), "none"
    )


def sending(campaign, keys, name):
    lines, data = ACTS[name]
    run(campaign, *lines)
    people = {each.lower().replace("ë", "e"): key_of(campaign, each) for each in ("Bob", "Maëlle", "Sbire")}
    data = {field: str(value).format(**people) for field, value in data.items()}
    keys = keys | {"journal": campaign.entries.latest("pk").key, "cast": data.pop("at", keys["cast"])}
    keys["requests"] = keys[data.pop("request", "requests")]
    keys["scenes"] = keys[data.pop("scene", "scenes")]
    return filled(dict(routes())[name], keys), data


def each_act(campaign, keys):
    """The address and data of each in turn, with the table put back in between."""
    for name in ACTS:
        with transaction.atomic():
            yield name, *sending(campaign, keys, name), campaign.entries.latest("pk").pk
            transaction.set_rollback(True)


def test_every_route_of_the_screen_is_accounted_for(d10, table, gm_client):
    start = d10.entries.latest("pk").pk
    for name, pattern in routes():
        if WHO.get(name) == {"gm"} and name not in ACTS:
            address = filled(pattern, table)
            if is_answered_in_place(resolve(address).func):
                assert name in UNTOLD, f"Add {name!r} to ACTS or to UNTOLD."
                gm_client.post(address)
    assert not d10.entries.filter(pk__gt=start, audience=EVERYONE)


def test_in_secret_no_act_is_told_to_the_table_but_a_reveal(d10, table, gm_client):
    tv, bob = Phone(d10), Phone(d10, "Bob")
    for name, address, data, start in each_act(d10, table):
        before = tv.get("seat_journal").context["rows"]
        watching = [] if name in SEEN_BY_ALL else [tv] if name in SEEN_BY_BOB else [tv, bob]
        pages = [phone.everything() for phone in watching]
        answer = gm_client.post(address, data | {"secret": "on"})
        written = list(d10.entries.filter(pk__gt=start))
        assert [phone.everything() for phone in watching] == pages, name
        if name in REFUSED_IN_SECRET:
            assert ("cannot be done in secret" in answer.text, written) == (True, []), name
            continue
        assert written, (name, answer.text)
        assert (tv.get("seat_journal").context["rows"] == before) == (name != "reveal"), name
        for secret in (entry for entry in written if entry.is_secret):
            assert reveal(by_gm(d10), secret.key).key in tv.get("seat_journal").text, name


def test_in_secret_no_act_shows_an_npc_who_is_off_stage(d10, table, gm_client):
    phones = Phone(d10), Phone(d10, "Bob")
    amend(named(d10, "Sbire"), in_scene=False)
    for name, address, data, _start in each_act(d10, table):
        if "Sbire" not in phones[0].get().text:
            gm_client.post(address, data | {"secret": "on"})
            assert not any("Sbire" in phone.get().text for phone in phones), name


@pytest.mark.parametrize(
    "line", ["fight bob,sbire", "fight bob,2x sbire", "fight ambush", "join sbire", "join 2x sbire"]
)
def test_a_fight_that_would_show_a_stranger_is_refused_in_secret(d10, gm_client, line):
    amend(named(d10, "Sbire"), in_scene=False)
    run(d10, *["fight bob,idriss"] * line.startswith("join"))
    tv = Phone(d10)
    before = tv.everything()
    for sent in ({"command": line, "secret": "on"}, {"command": f"!{line}"}):
        assert "cannot be done in secret" in gm_client.get(reverse("command_preview", args=[d10.key]), sent).text
        assert "cannot be done in secret" in gm_client.post(reverse("command", args=[d10.key]), sent).text
    assert tv.everything() == before


@pytest.mark.parametrize("line", ["!join vesper", "!sbire > bob = 1 1 1 1"])
def test_a_secret_act_of_the_unseen_leaves_the_tv_as_it_was(d10, line):
    amend(named(d10, "Sbire"), in_scene=False)
    run(d10, *["fight bob,idriss"] * line.startswith("!join"))
    tv = Phone(d10)
    before = tv.everything()
    run(d10, line)
    assert tv.everything() == before


def test_an_act_sent_twice_is_done_once_and_says_so(d10, table, gm_client):
    for name, address, data, start in each_act(d10, table):
        gm_client.post(address, data | {"token": "once"})
        done = state_of(d10), list(d10.entries.filter(pk__gt=start))
        again = gm_client.post(address, data | {"token": "once"})
        assert done[1], name
        assert again.headers.get("Paravent-Already-Done"), (name, again.text)
        assert (state_of(d10), list(d10.entries.filter(pk__gt=start))) == done, name


def test_an_undone_act_leaves_the_players_one_line_and_nothing_of_what_it_held(d10, table, gm_client):
    bob = Phone(d10, "Bob")
    for name, address, data, start in each_act(d10, table):
        found = [
            bob.get("seat_journal", **query).context["rows"] for query in ({"q": WORDS}, {"character": table["cast"]})
        ]
        gm_client.post(address, data)
        entry = d10.entries.filter(pk__gt=start).latest("pk")
        undo(by_gm(d10), entry.key)
        copied = gm_client.get(reverse("journal_copy", args=[d10.key]), {"entry": entry.key}).context["excerpt"].text
        assert WORDS not in bob.everything() + bob.get("seat_journal").text, name
        assert [
            bob.get("seat_journal", **query).context["rows"] for query in ({"q": WORDS}, {"character": table["cast"]})
        ] == found, name
        if entry.audience == EVERYONE:
            rolled = name in (
                "roll",
                "roll_again",
                "backlash",
                "vitality",
                "continue_task",
                "search_scene",
                "roll_request",
            )
            assert copied == f"{'A roll' if rolled else 'Something'} was taken back.", name
            assert "data-outcome" not in dict(bob.get("seat_journal").context["rows"])[entry.key], name


@pytest.mark.parametrize(
    "line", ["sbire -1", "sbire dex", "sbire is dazed", "bob > sbire", "bob str vs sbire", "sbire rest"]
)
def test_what_happens_off_stage_is_secret_and_the_preview_says_so(d10, gm_client, line):
    amend(named(d10, "Sbire"), in_scene=False)
    tv = Phone(d10)
    before = tv.everything()
    assert (
        "The players do not see Sbire"
        in gm_client.get(reverse("command_preview", args=[d10.key]), {"command": line}).text
    )
    run(d10, line)
    assert d10.entries.exists()
    assert tv.everything() == before


def test_an_npc_comes_on_stage_by_attacking_or_by_fighting(d10):
    sbire, tv = named(d10, "Sbire"), Phone(d10)
    amend(sbire, in_scene=False)
    run(d10, "sbire > bob")
    assert (d10.entries.get().audience, 'data-character="Sbire"' in tv.get().text) == (EVERYONE, True)
    switches.flip(by_gm(d10), [sbire.key], "in_scene", on=False)
    run(d10, "fight bob,sbire", "sbire -1", "sbire leave")
    assert [entry.audience for entry in d10.entries.order_by("-pk")[:3]] == [EVERYONE] * 3


@pytest.mark.parametrize(("name", "secret"), [("Vesper", True), ("Bob", False)])
def test_a_task_started_with_no_roll_is_as_secret_as_its_preview(d10, gm_client, name, secret):
    panel = {"who": key_of(d10, name), "trait_0": "wits", "add_up": "on", "task_name": WORDS}
    assert gm_client.get(reverse("panel", args=[d10.key]), panel).context["panel"].preview.is_secret is secret
    gm_client.post(reverse("open_task", args=[d10.key]), panel)
    assert (WORDS in Phone(d10).everything()) is not secret
