"""Every route, by GET and POST, as everyone. A new route needs one line in WHO."""

import re
from copy import deepcopy

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from campaign import journal
from campaign.codex import services as codex
from campaign.codex.sights import Sight
from campaign.models import Carried, Gear
from campaign.sheets.new_campaign import found_campaign
from rolls.clues import services as knowledge
from rolls.combat import services as fights
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.maps.services import show_room
from rolls.models import Fight, OpenLink, Request, Task
from rolls.play.acts import perform
from rolls.post.services import post
from rolls.requests import player_dice
from rolls.rules.adjustments import ChangeVitality
from rolls.rules.checks import Roll, Words
from rolls.rules.dice.faces import TypedCup
from rolls.rules.plans import Recruit, Side
from rolls.rules.tasks import Opening
from rolls.scenes import stage
from rolls.session_zero import services as session_zero
from rolls.tasks.services import open_task
from tests.pictures import picture_in
from tests.rolls.maps.test_maps import blank_map, draw_room
from tests.rolls.play.script import key_of, roll
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named, save_line

GM, ACCOUNTS, NOBODY = {"gm"}, {"gm", "other gm"}, set()
ANYONE = ACCOUNTS | {"player", "other player", "tv", "stranger"}
# A seat's routes are walked at the player's seat and at the TV's. "preview" is the GM, by GET only.
PLAYER, PREVIEWED, ANY_SEAT = {"player"}, {"player", "preview"}, {"player", "tv", "preview"}

WHO = {
    "admin": NOBODY,
    "admin:login": ANYONE,
    "login": ANYONE,
    "logout": ANYONE,
    "welcome": ACCOUNTS,
    "invitation": ACCOUNTS,
    "change_password": ACCOUNTS,
    "server_gms": NOBODY,
    "newest_backup": NOBODY,
    "campaign_gms": GM,
    "healthz": ANYONE,
    "keep_preferences": ANYONE,
    "home": ANYONE - {"stranger"},
    "join": ANYONE,
    "new_campaign": ACCOUNTS,
    "demo": ACCOUNTS,
    "seat": ANY_SEAT,
    "seat_stream": ANY_SEAT,
    "seat_rules": ANY_SEAT,
    "seat_search": ANY_SEAT,
    "search": GM,
    "seat_statistics": ANY_SEAT,
    "seat_chances": PREVIEWED,
    "seat_sheet": PREVIEWED,
    "seat_ask": PLAYER,
    "seat_continue": PLAYER,
    "seat_withdraw": PLAYER,
    "seat_roll": PLAYER,
    "seat_gauge": PLAYER,
    "seat_notes": PLAYER,
    "leave_seat": {"player", "tv"},
    "pin": GM,
    "seat_experience": PREVIEWED,
    "experience": GM,
    "approve_dot": GM,
    **dict.fromkeys(("headings", "add_heading", "rename_heading", "raise_heading", "lower_heading"), GM),
    **dict.fromkeys(("retire_heading", "restore_heading", "portrait"), GM),
    **dict.fromkeys(("add_line", "edit_line", "count_line", "delete_line"), GM),
    "seat_add_line": PLAYER,
    "seat_edit_line": PREVIEWED,
    "seat_count_line": PREVIEWED,
    "seat_delete_line": PLAYER,
    "seat_give": PLAYER,
    "rest": GM,
    "hand_over": GM,
    "note_on_character": GM,
    "note_on_scene": GM,
    "move_belongings": GM,
    "close_evening": GM,
    "closing_preview": GM,
    "keep_spell": GM,
    "new_spell": GM,
    "edit_spell": GM,
    "delete_spell": GM,
    "backlash": GM,
    "open_task": GM,
    "edit_task": GM,
    "continue_task": GM,
    "put_task_away": GM,
    "unpin": GM,
    "roll_again": GM,
    "command": GM,
    "command_preview": GM,
    "command_syntax": GM,
    "characters": GM,
    "to_mend": GM,
    "new_character": GM,
    "import_sheets": GM,
    "export_cast": GM,
    "import_notes": GM,
    "export_notes": GM,
    "forum_text": GM,
    "print_character": GM,
    "character": GM,
    "character_stream": GM,
    "edit_character": GM,
    "duplicate_character": GM,
    "archive_character": GM,
    "restore_character": GM,
    "traits": GM,
    "new_trait": GM,
    "edit_trait": GM,
    "raise_trait": GM,
    "lower_trait": GM,
    "retire_trait": GM,
    "restore_trait": GM,
    "gear": GM,
    "new_gear": GM,
    "edit_gear": GM,
    "retire_gear": GM,
    "restore_gear": GM,
    "journal": GM,
    "journal_stream": GM,
    "journal_note": GM,
    "journal_chapter": GM,
    "journal_copy": GM,
    "journal_copied": GM,
    "seat_journal": ANY_SEAT,
    "seat_journal_stream": ANY_SEAT,
    "undo": GM,
    **dict.fromkeys(("invent", "invent_npc", "invent_scene", "invent_gear", "rename"), GM),
    **dict.fromkeys(("choose_for_tv", "show_on_tv", "tv_off"), GM),
    **dict.fromkeys(("redo", "flee", "surrender"), GM),
    "reveal": GM,
    "correct": GM,
    "invite": GM,
    "invite_stream": GM,
    **dict.fromkeys(("overview_stream", "foresee_clue"), GM),
    "renew_seat": GM,
    "controls": GM,
    "vitality": GM,
    "gauge": GM,
    "switch": GM,
    "condition": GM,
    "turn": GM,
    "leave_fight": GM,
    "screen": GM,
    "screen_stream": GM,
    "panel": GM,
    "roll": GM,
    "find_characters": GM,
    "roster": GM,
    "forecast": GM,
    "prepare_fight": GM,
    "prepared_roster": GM,
    "save_prepared": GM,
    "discard_prepared": GM,
    "start_prepared": GM,
    "start_fight": GM,
    "join_fight": GM,
    "next": GM,
    "end_fight": GM,
    "roll_request": GM,
    "hand_back": GM,
    "answer_request": GM,
    "reply_request": GM,
    "waiting_requests": GM,
    "message": GM,
    "write_to": GM,
    **dict.fromkeys(("thread", "thread_read", "narrate", "remind", "mark_away", "mark_back", "play_orders"), GM),
    "thread_tab": GM,
    "seat_thread": PREVIEWED,
    "seat_take_home": PREVIEWED,
    "seat_thread_read": PLAYER,
    "seat_post": PLAYER,
    # Of the player's own post, which embeds nothing.
    "seat_correct": PREVIEWED,
    "seat_orders": PREVIEWED,
    "seat_post_picture": NOBODY,
    "settings": GM,
    "notifications": GM,
    "seat_notifications": PLAYER,
    # With a token that no mail holds.
    **dict.fromkeys(("confirm_mail", "stop_mail"), NOBODY),
    "scenes": GM,
    "add_scene": GM,
    "edit_scene": GM,
    "raise_scene": GM,
    "lower_scene": GM,
    "delete_scene": GM,
    "play_scene": GM,
    "end_scene": GM,
    "search_scene": GM,
    "choose_scene": GM,
    "new_clue": GM,
    "edit_clue": GM,
    "give_clue": GM,
    "delete_clue": GM,
    "seat_share": PLAYER,
    **dict.fromkeys(("look_up", "new_page", "edit_page", "delete_page", "give_page", "close_thread"), GM),
    **dict.fromkeys(("pages", "link_names", "attach_picture", "show_description", "overview", "set_date"), GM),
    # Of a page that only the player has been given.
    "seat_look_up": PREVIEWED,
    "seat_jot": PLAYER,
    "seat_party_page": PREVIEWED,
    "seat_notebook": ANY_SEAT,
    **dict.fromkeys(("party_page", "forget_meetings"), GM),
    "upload_picture": GM,
    **dict.fromkeys(("new_room", "edit_room", "show_room", "delete_room"), GM),
    # As the player sees it.
    "map_picture": {"gm", "player"},
    # That of a clue which only the player knows.
    "picture": {"gm", "player"},
    "face": {"gm", "player"},
    "phone_picture": {"gm", "player"},
    "export_campaign": GM,
    "delete_campaign": GM,
    "import_campaign": ACCOUNTS,
    **dict.fromkeys(("budget", "tally", "session_zero", "session_zero_stream", "open_link", "close_link"), GM),
    **dict.fromkeys(("approve_newcomer", "send_back", "turn_away"), GM),
    "seat_tally": PREVIEWED,
    # A seat's link is not the one for newcomers, and none of these visitors began the newcomer's character.
    **dict.fromkeys(("begin_character", "newcomer", "newcomer_paste", "newcomer_wait"), NOBODY),
    "rules": GM,
    "statistics": GM,
}
SECRETS = ("Zorblax", "wears-a-mask", "owes-the-duke", "7919-reason", "Ambush-at-dawn", "diary-of-dalyrus")
SECRETS += ("Unplayed-cove", "for-the-gm-alone", "Unfound-chart", "Secret-plot", "Foes-hex", "Secret-curse")
SECRETS += (
    "Ungiven-lore",
    "Unapproved-one",
    "Unentered-crypt",
)
# The rules page's tables of odds hold nearly every number up to 100.
ODDS = re.compile(r"data-odds=.*?</table>", re.DOTALL)
ODD_NUMBERS = re.compile(r"(?<![\w.-])(887|941|97)(?![\w.%-])")


def routes(patterns=None, prefix="", namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, prefix + str(each.pattern), inner)
        else:
            yield f"{namespace}{each.name}", prefix + str(each.pattern)


def plant_secrets(campaign):
    """Gives the key that each kind of URL takes, by the word before it."""
    gm, hero, foe, lurker = by_gm(campaign), *(named(campaign, name) for name in ("Thorveld", "Capitaine", "Pirate"))
    amend(lurker, name="Zorblax", description="wears-a-mask", hidden=True)
    amend(foe, vitality=887, max_vitality=941, gm_notes="owes-the-duke")
    amend(hero, gm_notes="owes-the-duke", open_to_player=True)
    armour = Gear.objects.filter(pk__in=Carried.objects.filter(character=foe).values("gear"), kind="armour").get()
    with journal.unrecorded():
        prepared = Fight.objects.create(campaign=campaign, name="Ambush-at-dawn", roster=[])
    amend(armour, protection=97, retired=True)
    unseen = picture_in(campaign, "blue")
    prepare_scene(campaign, "Unplayed-cove", "Zorblax", players_text="Unplayed-cove", picture_id=unseen.pk)
    scene = prepare_scene(campaign, "On deck", "Capitaine", "Zorblax", gm_text="for-the-gm-alone")
    unfound = prepare_clue(campaign, scene, "Unfound-chart", "mental", text="Unfound-chart", picture_id=unseen.pk)
    known = prepare_clue(campaign, scene, "A letter", picture_id=picture_in(campaign).pk)
    stage.play(gm, scene.key)
    knowledge.give(gm, known.key, [hero.key])
    codex.add_page(gm, "Ungiven-lore", text="[[Lore]]")
    page = codex.add_page(gm, "Lore", text="[[Ungiven-lore|Tales]] of [[Zorblax|a man]] %%for-the-gm-alone%%")
    codex.give(gm, page.key, [hero.key])
    open_task(by_gm(campaign, secret=True), Opening("Secret-plot", 9))
    hex_key = save_spell(gm, foe.key, {"name": "Foes-hex"}).key
    curse = {"heading_id": campaign.headings.first().pk, "name": "Secret-curse", "number": 1, "gm_only": True}
    line_key = save_line(gm, hero.key, curse).key
    fights.start(gm, [Recruit(each.key) for each in (hero, foe, lurker)], name="Ambush-at-dawn")
    perform(gm, ChangeVitality((foe.key, lurker.key), "1D6", heals=False), TypedCup("3"))
    secret = roll(campaign, "4", Side(hero.key, ("power",)), secret=True, reason="7919-reason")
    player_dice.hand_to_players(gm, Roll((Side(hero.key, ("power",)), Side(lurker.key, ("power",))), opposed=True))
    keys = {"sheets": hero.key, "cast": hero.key, "traits": "power", "gear": armour.key, "journal": secret.key}
    keys |= {"scenes": scene.key, "clues": unfound.key, "pictures": known.picture.key, "unseen": unseen.key}
    keys |= {"tasks": Task.objects.get().key, "spells": hex_key}
    keys |= {"pages": page.key, "codex": f"page-{page.key}", "notebook": "people"}
    keys |= {"newcomers": session_zero.begin(OpenLink.objects.create(campaign=campaign), "Unapproved-one").key}
    change_settings(gm, {"pace": "post"})
    keys |= {"posts": post(gm, Words(hero.key, reason="Who?")).key, "embeds": unseen.key}
    plan = blank_map(campaign)
    show_room(gm, draw_room(plan, "Galley").key, [hero.key])
    keys |= {"rooms": draw_room(plan, "Unentered-crypt").key, "maps": plan.key}
    keys["sight"] = Sight(plan, hero.key).url.split("/")[-2]
    keys |= {"lists": "identity", "lines": line_key}
    return keys | {"requests": Request.objects.get().key, "fights": prepared.key, "prepared": prepared.key}


def filled(pattern, keys):
    def argument(match):
        word, name = match.groups()
        return f"{word}/{keys.get(name) or keys[word]}"

    return "/" + re.sub(r"([\w-]*)/<(?:\w+:)?(\w+)>", argument, pattern)


def visit(client, method, url):
    """The answer and the writes that it made. The database and the browser are then put back."""
    writes, cookies = [], deepcopy(client.cookies)

    def watch(execute, sql, *rest):
        writes.extend(re.findall(r"^(?:INSERT|UPDATE|DELETE).*", sql))
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        answer = getattr(client, method)(url)
        transaction.set_rollback(True)
    client.cookies = cookies
    return answer, writes


def turned_away(answer, name):
    to_login = "/login/" in answer.get("Location", "") and name != "logout"
    to_admin = name.startswith("admin") and answer.get("Location") == "/admin/"
    return answer.status_code in (401, 403, 404) or to_login or to_admin


@pytest.mark.django_db
def test_each_route_admits_only_its_own_and_keeps_the_secrets(d20, gm_client, outsider):
    found_campaign(outsider, "Elsewhere", "d10")
    keys = plant_secrets(d20)
    player, other, tv = Phone(d20, "Thorveld"), Phone(d20, "Dalyrus"), Phone(d20)
    amend(other.seat, notes="diary-of-dalyrus")
    clients = {"gm": gm_client, "other gm": Client(), "stranger": Client()}
    clients |= {"player": player.client, "other player": other.client, "tv": tv.client}
    clients["other gm"].force_login(outsider)
    keys |= {"campaign_key": d20.key, "secret": player.seat.secret, "token": "spent", "invite": player.seat.key}
    secrets = [*SECRETS, key_of(d20, "Zorblax"), keys["unseen"], other.seat.secret, tv.seat.secret]

    walk = []
    for name, pattern in routes():
        if name.startswith("admin:"):
            plain = not re.search(r"[<(]", pattern)
            walk += [(name, WHO.get(name, WHO["admin"]), "/" + pattern)] if plain else []
            continue
        assert name in WHO, f"Say in WHO who may reach {name!r} ({pattern})."
        allowed = WHO[name] - {"tv"} if "seat_key" in pattern else WHO[name]
        walk.append((name, allowed, filled(pattern, keys | {"seat_key": player.seat.key})))
        if "seat_key" in pattern:
            at_tv = WHO[name] - PLAYER if "tv" in WHO[name] else NOBODY
            walk.append((name, at_tv, filled(pattern, keys | {"seat_key": tv.seat.key})))
    sheet_in_admin = reverse("admin:campaign_character_change", args=[named(d20, "Zorblax").pk])
    walk.append(("admin", NOBODY, sheet_in_admin))
    walk.append(("picture", GM, reverse("picture", args=[keys["unseen"]])))
    assert WHO.keys() - {name for name, _, _ in walk} == set()

    for name, allowed, url in walk:
        for who, client in clients.items():
            reached = set()
            for method in ("get", "post"):
                answer, writes = visit(client, method, url)
                where = f"{method} {url} ({name}) as {who}: {answer.status_code}"
                may = who in allowed or (who == "gm" and method == "get" and "preview" in allowed)
                assert answer.status_code < 500, where
                if not (turned_away(answer, name) or answer.status_code == 405):
                    reached.add(method)
                assert may or not (method in reached or writes), where
                if who != "gm":
                    received = answer.getvalue().decode(errors="replace") + str(answer.headers)
                    assert not [each for each in secrets if each in received and each not in url], where
                    assert not ODD_NUMBERS.findall(ODDS.sub("", answer.getvalue().decode(errors="replace"))), where
            assert reached or who not in allowed, f"{url} ({name}) turns {who} away"
