"""How to call each route so that it does its work. One that needs only its address and its own form is not listed."""

import re
from contextlib import suppress
from typing import NamedTuple

from django.apps import apps
from django.contrib.auth.models import Group, User
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.accounts import owner
from campaign.accounts.services import issue_invitation
from campaign.codex import services as codex
from campaign.codex.sights import Sight
from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort
from campaign.journal.undo import undo
from campaign.models import Campaign, Member
from campaign.models.declarations import path_to_campaign
from campaign.refusal import Refusal
from rolls.combat import prepared as prepared_fights
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.maps.services import show_room
from rolls.models import OpenLink, Request, Task
from rolls.models.outbox import Contact
from rolls.play.table import Table
from rolls.post import services as posts
from rolls.reference.tally import tally
from rolls.requests import asks, player_dice
from rolls.rules.checks import Roll, Words
from rolls.rules.growth import next_dot
from rolls.rules.plans import Recruit, Side
from rolls.session_zero import services as session_zero
from rolls.session_zero.making import Making
from tests.bench.stage import seat_cookies
from tests.pictures import png
from tests.rolls.commands.box import run
from tests.rolls.maps.test_maps import blank_map, draw_room
from tests.scenes import prepare_clue
from tests.seated import amend
from tests.tables import by_gm, named, save_line

PASSWORD = "a long enough phrase"


class Call(NamedTuple):
    """Each word of `first` and `at`, and each {word} of what is sent, names an attribute of `Props`."""

    first: str = ""
    query: str = ""
    # This is sent along with the fields of the page's own form.
    data: dict = {}
    at: dict = {}
    by: str = ""
    headers: dict = {}


def posting(first="", **data):
    return Call(first, data=data)


ROLL = {"who": "{hero}", "trait_0": "dexterity"}
ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
CALLS = {}
# Each reads or writes a whole campaign, or all of one sort of row, so it is measured against its size.
WHOLE = {"export_campaign", "import_campaign", "delete_campaign", "export_notes", "export_cast", "seat_take_home"}
WHOLE |= {"newest_backup"}


def _each(names, call):
    CALLS.update(dict.fromkeys(names.split(), call))


_each("search seat_search", Call(query="q=bob"))
_each("find_characters", Call(query="q=extra"))
_each("link_names", Call(query="q=lore"))
# The journal's page has its stream start from the newest entry.
_each("journal_stream seat_journal_stream", Call(query="since={journal}"))
_each("forecast", Call(query="command=forecast bob,4x sbire"))
_each("turn", posting("fight", deed="brief"))
_each("leave_fight flee surrender next end_fight", Call("fight"))
_each("thread_tab mark_away", Call("by_post"))
_each("mark_back", Call("by_post away"))
_each("remind", Call("by_post awaited"))
_each("narrate", posting("by_post", text="It rains"))
_each("seat_post", posting("by_post", reason="I look"))
_each("thread_read seat_thread_read", posting(through="{journal}"))
_each("restore_trait", Call("retired_trait"))
_each("restore_gear", Call("retired_gear"))
_each("restore_heading", Call("retired_heading"))
_each("restore_character", Call("archived"))
_each("archive_character duplicate_character forget_meetings show_description", Call(at={"sheets": "npc"}))
_each("seat_count_line count_line", posting(amount="+1"))
_each("seat_give", posting("purse", amount="1", receiver="{mage}"))
_each("add_line", posting(name="Rope", heading="identity"))
_each("edit_line seat_edit_line rename_heading add_heading new_room edit_room edit_task rename", posting(name="Other"))
_each("new_page edit_page add_scene edit_scene new_clue edit_clue invent_scene", posting(title="Another title"))
_each("new_character edit_character new_trait edit_trait edit_gear settings", posting(name="Another name"))
_each("new_spell edit_spell new_campaign begin_character journal_chapter condition", posting(name="Another name"))
_each("journal_note write_to seat_notes party_page seat_party_page", posting(text="It rains"))
_each("answer_request", posting(granted="on"))
_each("reply_request", posting(reason="Why?"))
_each("upload_picture admin:upload_picture", posting(file="{picture_file}", campaign="{campaign_key}"))
_each("seat_ask", posting(trait_0="wits"))
_each("note_on_character note_on_scene", posting(jotted="It rains"))
_each("move_belongings", posting(thing="Rope", number=3))
_each("gauge seat_gauge", posting(gauge="willpower", points=-1))
_each("roll pin", posting(**ROLL))
_each("newcomer_wait", Call("submitted"))
# These routes are timed once more, in another state.
AGAIN = {f"{name}, once counted": Call("counted") for name in ("statistics", "seat_statistics")}
AGAIN["statistics, a further step of the count"] = Call(headers={"HX-Request": "true"})
CALLS |= AGAIN | {
    "welcome": Call(data=ACCOUNT, at={"token": "owner_token"}, by="stranger"),
    "invitation": Call("superuser", data=ACCOUNT, at={"token": "invitation"}, by="stranger"),
    "login": Call("password", data={"username": "{username}", "password": PASSWORD}, by="stranger"),
    "change_password": posting(
        "password", old_password=PASSWORD, new_password1="x" + PASSWORD, new_password2="x" + PASSWORD
    ),
    "server_gms": posting("superuser", invite="on"),
    "campaign_gms": posting(invite="on"),
    "newest_backup": Call("superuser backup"),
    "import_campaign": posting(file="{campaign_file}"),
    "delete_campaign": posting(name="{campaign_name}"),
    "join": Call(at={"secret": "seat_secret"}, by="stranger"),
    "begin_character": Call(data={"name": "Nadia"}, at={"secret": "open_link"}, by="stranger"),
    "newcomer_paste": posting(text="Strength 3"),
    "map_picture": Call(by="phone"),
    "picture": Call(by="gm"),
    "face": Call(by="gm"),
    "phone_picture": Call(by="gm"),
    "admin:picture": Call(at={"content": "pictures"}),
    "attach_picture": posting(picture="{pictures}", name="A view"),
    "portrait": posting(portrait="{pictures}"),
    "import_sheets": posting(text="Name: Nadia\nStrength: 3\nDexterity: 2"),
    "import_notes": posting(files="{note_file}"),
    "journal_copied": posting(through="{journal}", format="text"),
    "redo": Call(at={"journal": "undone"}),
    "reveal": Call(data={"to": "all"}, at={"journal": "secret_note"}),
    "correct": Call(data={"text": "It snows"}, at={"journal": "secret_note"}),
    "seat_correct": posting(text="I listen"),
    "seat_post_picture": Call(at={"posts": "illustrated_post", "embeds": "pictures"}),
    "vitality": posting(amount="1d6"),
    "switch": posting(switch="open_to_player", on="on"),
    "backlash": Call("paradox", at={"cast": "mage"}),
    "keep_spell": posting(who="{mage}", mode="magic", spell_name="Spark"),
    "invent_npc": posting(name="Nadia", figure=5),
    "invent_gear": posting(who="{npc}", kind="armour", name="Coat", worth=2),
    "start_fight": posting(everyone="on"),
    "join_fight": posting("fight", fighters="{mage}"),
    "prepare_fight": posting(name="Brawl", fighters="{npc}"),
    "save_prepared": posting(name="Riot", fighters="{npc}"),
    "hand_over": posting(givers="{npc}", gear="club", receiver="{hero}"),
    "rest": posting("wound", among="{hero}", days=1),
    "close_evening": posting(days=1, recap="It rained"),
    "experience": posting("earned", dot="athletics", trait="athletics", rating="{dot.rating}", price="{dot.price}"),
    "seat_experience": posting("earned", trait="athletics", rating="{dot.rating}", price="{dot.price}"),
    "approve_dot": Call(data={"price": 0}, at={"requests": "dot_request"}),
    "hand_back": Call("players_roll"),
    "seat_roll": Call("players_roll", data={"part": "{part}"}, at={"requests": "handed_roll"}),
    "play_orders": Call(at={"requests": "orders"}),
    "seat_orders": Call(data={"text": "I run"}, at={"requests": "orders"}),
    "open_task": posting(**ROLL, task_name="Lock"),
    "end_scene": Call("on_stage"),
    "search_scene": posting("on_stage", roll="perception"),
    "give_clue": posting(to="{hero}"),
    "give_page": Call(data={"to": "{hero}"}, at={"pages": "thread"}),
    "close_thread": Call(data={"on": "on"}, at={"pages": "thread"}),
    "seat_share": Call(at={"clues": "own_clue"}),
    "show_room": posting(to="{mage}"),
    "new_room": Call(data={"name": "Cellar", "outline": "0,0 9,0 9,9"}, at={"pages": "maps"}),
    "set_date": posting(date="Dawn"),
    "command": posting(command="bob dex"),
    "command_preview": Call(query="command=bob dex"),
    "show_on_tv": posting(kind="map", subject="{maps}"),
    "tv_off": Call("on_tv"),
    "unpin": posting("pinned", **ROLL),
    "new_gear": posting(name="Axe", dice="1d6"),
    "approve_newcomer": posting(shown="{submitted}"),
    "send_back": posting(shown="{submitted}", word="Why?"),
    "seat_add_line": posting("open_sheet", name="Rope", heading="identity"),
    "seat_sheet": posting("open_sheet", description="Tall"),
    "seat_look_up": Call(at={"codex": "known_page"}),
    "seat_jot": Call(data={"text": "It rains"}, at={"codex": "known_page"}),
    "admin:autocomplete": Call(query="app_label=campaign&model_name=clue&field_name=scene"),
    "close_link": Call("open_link"),
}


def lasting_props(table):
    """These are made once, and every route finds them."""
    campaign, seat = table.campaign, table.seats[0]
    page, hero = campaign.pages.get(title="Lore 0").key, seat.character.key
    plan = blank_map(campaign, (2000, 1500))
    rooms = [draw_room(plan, f"Room {n}", (n * 9, 0, n * 9 + 9, 50)) for n in range(10)]
    show_room(by_gm(campaign), rooms[0].key, [hero])
    # The newest entry must be one that every seat reads.
    run(campaign, "jeanne per")
    keys = {"campaign_key": campaign.key, "campaign_name": campaign.name, "seat_secret": seat.secret}
    keys |= {"seat_key": seat.key, "invite": seat.key, "notebook": "people", "lists": "identity", "traits": "drive"}
    keys |= {"hero": hero, "sheets": hero, "cast": hero, "pages": page, "codex": f"page-{page}"}
    keys |= {"npc": named(campaign, "Extra 0").key, "mage": named(campaign, "Maëlle").key}
    keys |= {"maps": plan.key, "rooms": rooms[0].key, "sight": Sight(plan, hero).url.split("/")[-2]}
    rows = {"scenes": campaign.scenes, "clues": campaign.clues, "gear": campaign.gear, "journal": campaign.entries}
    return keys | {word: each.latest("pk").key for word, each in rows.items()}


# Each of these is only lines to type.
TYPED = {
    "fight": ("fight bob,sbire",),
    "wound": ("bob -3",),
    "paradox": ("maelle paradox +6",),
    "earned": ("bob experience +30",),
    "on_tv": ("tv manor",),
    "secret_note": ("!note It rains",),
}


class Props(dict):
    """A row is made when a route first names it, and is taken back after that route, so that no other page shows it."""

    def __init__(self, visitor):
        super().__init__(visitor.keys)
        self._visitor, self._campaign = visitor, visitor.table.campaign
        self._gm, self._user = by_gm(self._campaign), Member.objects.get(campaign=self._campaign).user

    def __missing__(self, word):
        self[word] = run(self._campaign, *TYPED[word]).key if word in TYPED else getattr(self, f"_{word}")()
        return self[word]

    def _username(self):
        return self._user.username

    def _password(self):
        self._user.set_password(PASSWORD)
        self._user.save()
        self._visitor.gm.force_login(self._user)

    def _superuser(self):
        User.objects.filter(pk=self._user.pk).update(is_staff=True, is_superuser=True)

    def in_admin(self, pattern):
        """Fills in an address of the admin site with this campaign's newest row."""
        self["superuser"]
        sort = ContentType.objects.get_for_model(Campaign)
        pattern = pattern.replace("<path:content_type_id>/<path:object_id>", f"{sort.pk}/{self._campaign.pk}")
        pattern = re.sub(r"\^?\(\?P<.*", lambda found: "campaign/" if "app_label" in found[0] else "rolls", pattern)
        return re.sub(
            r"<(path:object_)?id>", lambda _: str(self._row(apps.get_model(*pattern.split("/")[1:3]))), pattern
        )

    def _row(self, model):
        if model is Group:
            return Group.objects.create(name="GMs").pk
        if model in (User, Campaign):
            return (self._user if model is User else self._campaign).pk
        for word in ("tasks", "spells", "prepared", "by_post", "party_page", "budget"):
            self[word]
        return model.objects.filter(**{path_to_campaign(model): self._campaign}).latest("pk").pk

    def _party_page(self):
        self._visitor.gm.post(f"{self._visitor.table.path}party-page/", {"text": "Ours"})

    def _budget(self):
        session_zero.save_budget(self._gm, {})

    def _owner_token(self):
        return owner.issue_token()

    def _invitation(self):
        return issue_invitation(self._user, None).secret

    def _backup(self):
        automatic.back_up(Sort.DELETION)

    def _confirm(self):
        member = self._campaign.members.get()
        return Contact.objects.create(campaign=self._campaign, member=member, address="gm@example.org").token

    _stop = _confirm

    def _campaign_file(self):
        return SimpleUploadedFile(
            "a.json", self._visitor.gm.get(f"{self._visitor.table.path}export/?anyway").getvalue()
        )

    def _picture_file(self):
        return SimpleUploadedFile("a.png", png("green"))

    def _note_file(self):
        return SimpleUploadedFile("Harbour.md", b"It lies below [[Lore 0]].")

    def _pictures(self):
        return self._campaign.scenes.latest("pk").picture.key

    def _retired_trait(self):
        amend(self._campaign.traits.get(key=self["traits"]), retired=True)

    def _retired_gear(self):
        amend(self._campaign.gear.get(key=self["gear"]), retired=True)

    def _retired_heading(self):
        amend(self._campaign.headings.get(key=self["lists"]), retired=True)

    def _archived(self):
        self["sheets"] = self["npc"]
        amend(self._campaign.characters.get(key=self["npc"]), archived=True)

    def _undone(self):
        undo(self._gm, self["wound"])
        return self["wound"]

    def _counted(self):
        for is_gm in (True, False):
            tally(self._campaign, is_gm=is_gm, most=10**6)

    def _pinned(self):
        self._visitor.gm.post(f"{self._visitor.table.path}pin/", ROLL | {"who": self["hero"]})

    def _players_roll(self):
        change_settings(self._gm, {"players_roll": True})

    def _known_page(self):
        with suppress(Refusal):  # The hero may have it already.
            codex.give(self._gm, self["pages"], [self["hero"]])
        return self["codex"]

    def _open_sheet(self):
        amend(self._campaign.characters.get(key=self["hero"]), open_to_player=True)

    def _lines(self):
        self["open_sheet"]
        heading = self._campaign.headings.first().pk
        return save_line(self._gm, self["hero"], {"heading_id": heading, "name": "Gold", "number": 1}).key

    def _purse(self):
        run(self._campaign, "bob +30 doubloons")
        self["lines"] = self._campaign.characters.get(key=self["hero"]).lines.get(name="Doubloons").key

    def _spells(self):
        return save_spell(self._gm, self["hero"], {"name": "Spark"}).key

    def _tasks(self):
        run(self._campaign, "task lock *90", "bob dex into lock = 2 2 2 2")
        return Task.objects.filter(campaign=self._campaign).latest("pk").key

    def _prepared(self):
        prepared_fights.prepare(self._gm, "Brawl", [Recruit(self["hero"]), Recruit(self["npc"])])
        return next(each.key for each in prepared_fights.prepared(self._campaign) if each.name == "Brawl")

    def _thread(self):
        return codex.add_page(self._gm, "Who pays?", kind="thread").key

    def _on_stage(self):
        scene = self._campaign.scenes.get(key=self["scenes"])
        prepare_clue(self._campaign, scene, "A glove", "perception")
        run(self._campaign, f'scene "{scene}"')

    def _own_clue(self):
        return self._campaign.clues.filter(knowledge__knower__key=self["hero"]).latest("pk").key

    def _dot(self):
        table = Table(self._campaign)
        return next_dot(table.game, table.state([self["hero"]]).actor(self["hero"]), "athletics")

    def _newest_request(self):
        return Request.objects.filter(campaign=self._campaign).latest("pk").key

    def _requests(self):
        asks.ask(self._gm, Roll((Side(self["hero"], ("wits",)),)))
        return self._newest_request()

    def _handed_roll(self):
        player_dice.hand_to_players(self._gm, Roll((Side(self["hero"], ("wits",)),)))
        return self._newest_request()

    def _part(self):
        request = Request.objects.get(campaign=self._campaign, key=self["handed_roll"])
        return player_dice.HandedRoll(Table(self._campaign), request).awaited[self["hero"]].part

    def _dot_request(self):
        self["earned"]
        data = {"trait": "athletics", "rating": self["dot"].rating, "price": self["dot"].price}
        self._visitor.phone.post(f"/seats/{self['seat_key']}/experience/", data)
        return self._newest_request()

    def _by_post(self):
        change_settings(self._gm, {"pace": "post"})

    def _away(self):
        posts.mark_away(self._gm, self["hero"], away=True)

    def _awaited(self):
        posts.narrate(self._gm, "What do you do?")

    def _orders(self):
        self["by_post"]
        run(self._campaign, "fight bob")
        posts.leave_orders(self._gm, Words(self["hero"], reason="I wait"))
        return self._newest_request()

    def _posts(self):
        self["by_post"]
        return posts.post(self._gm, Words(self["hero"], reason="I look")).key

    def _illustrated_post(self):
        self["by_post"]
        picture = self._campaign.scenes.latest("pk").picture
        return posts.narrate(self._gm, f"![[{codex.add_attachment(self._gm, 'view.png', picture).name}]]").key

    def _link(self):
        return OpenLink.objects.create(campaign=self._campaign)

    def _open_link(self):
        return self["link"].secret

    def _newcomer(self):
        newcomer = session_zero.begin(self["link"], "Nadia")
        self._visitor.gm.cookies.load(seat_cookies(newcomer.seat()))
        return newcomer

    def _newcomers(self):
        return self["newcomer"].key

    def _submitted(self):
        session_zero.submit(self["newcomer"], Making.of(self["newcomer"]))
        self["newcomer"].refresh_from_db()
        return Making.of(self["newcomer"]).fingerprint
