"""From the link to the seat, and the budget on the way."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from campaign import limits
from campaign.journal.undo import undo
from campaign.models import Campaign
from campaign.seats.services import renew
from campaign.sheets.services import create_sheet
from rolls.house_rules.services import change_settings
from rolls.models import Budget, Newcomer, OpenLink
from rolls.play.table import Table
from rolls.session_zero import services
from tests.campaign.forms import filled_in
from tests.rolls.commands.box import run
from tests.seated import Phone
from tests.tables import by_gm, named

HTMX = {"HX-Request": "true"}


def words(answer):
    return " ".join(strip_tags(answer.text).split())


class Visitor:
    def __init__(self, campaign, name="Noor", token=""):
        self.client, self.link = Client(), OpenLink.objects.get(campaign=campaign).get_absolute_url()
        self.answer = self.client.post(self.link, {"name": name, "token": token})
        self.url = self.answer.get("Location")

    def page(self):
        return self.client.get(self.url)

    def sets(self, changes):
        return self.client.post(self.url, filled_in(self.page().text) | changes, headers=HTMX)

    def sends(self, changes=()):
        return self.client.post(self.url, filled_in(self.page().text) | dict(changes) | {"send": ""})

    def pastes(self, text):
        return self.client.post(f"{self.url}paste/", {"text": text})


class Gm:
    def __init__(self, client, campaign):
        self.client, self.campaign = client, campaign

    def get(self, route):
        return self.client.get(reverse(route, args=[self.campaign.key]))

    def post(self, route, *keys, **data):
        return self.client.post(reverse(route, args=[self.campaign.key, *keys]), data)

    @property
    def shown(self):
        return re.search(r'name="shown" value="(\w+)"', self.get("session_zero").text)[1]

    def answers(self, route, shown="", **data):
        return self.post(route, Newcomer.objects.latest("pk").key, shown=shown or self.shown, **data)


@pytest.fixture
def host(d10, gm_client):
    host = Gm(gm_client, d10)
    host.post("budget", **filled_in(host.get("budget").text))
    host.post("open_link")
    return host


@pytest.mark.both_databases
def test_a_character_goes_to_the_gm_comes_back_and_is_approved(host, d10):
    entries, noor = d10.entries.count(), Visitor(d10)
    counted = noor.sets({"value.strength": 4, "backgrounds.0.name": "Avatar", "backgrounds.0.number": 9})
    assert all(each in words(counted) for each in ("Physical 4 dots left", "Backgrounds 2 freebies", "Freebies 13/15"))
    noor.sends({"entelechie": 10, "value.law": 2, "speciality.law": "leases", "gm_notes": "A mole"})
    assert (d10.entries.count(), d10.characters.filter(name="Noor").count()) == (entries, 0)
    assert "Characters to approve · Noor" in words(host.get("screen"))
    seen = words(host.get("session_zero"))
    assert all(each in seen for each in ("Arete is 10, and 3 at most", "23 freebies too many", "Arete · 9 × 4 = 36"))

    assert noor.client.get(f"{noor.url}wait/", headers=HTMX).get("HX-Refresh") is None
    host.answers("send_back", word="Arete <3>, please")
    assert noor.client.get(f"{noor.url}wait/", headers=HTMX)["HX-Refresh"]
    assert "Arete &lt;3&gt;, please" in noor.page().text
    noor.sends({"entelechie": 3})
    assert "Within budget" in words(host.get("session_zero"))
    assert host.answers("approve_newcomer").status_code == 204

    sheet = Table(d10).sheet(named(d10, "Noor").key)
    assert (sheet.character.entelechie, sheet.values["strength"], sheet.character.gm_notes) == (3, 4, "A mole")
    assert [(line.name, line.number) for line in sheet.lines] == [("Avatar", 9)]
    assert (d10.entries.count(), "Noor" in host.get("session_zero").text) == (entries + 1, False)
    assert "leases" in noor.client.get(noor.url, follow=True).text
    renew(sheet.character.seat)
    assert noor.client.get(noor.url, follow=True).status_code == 404


def test_a_newcomer_gets_the_same_pages_whatever_the_campaign_holds(host, d10):
    def everything():
        pages = [noor.client.get(url).text for url in (noor.link, noor.url, f"{noor.url}paste/")]
        pages += [noor.pastes("Name: Zorblax\nWits: 3\nWeapon: Soul blade").text]
        return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", "".join(pages))

    noor = Visitor(d10)
    everything()
    before = everything()
    run(d10, "new npc Zorblax 5d", "zorblax draw soul blade 2d6", "new scene Crypt", "bob -2")
    Visitor(d10, "Oskar").sends()
    assert everything() == before
    assert not any(name in before for name in ("Jeanne", "Sbire", "Pistol"))
    key = noor.url.split("/")[2]
    assert noor.client.get(reverse("seat", args=[key])).status_code == 404
    assert [client.get(noor.url).status_code for client in (Client(), host.client)] == [404, 404]


def test_the_link_takes_twelve_and_can_be_closed(host, d10):
    first, again = Visitor(d10, token="once"), Visitor(d10, token="once")
    assert (first.url, Newcomer.objects.count()) == (again.url, 1)
    link = OpenLink.objects.get()
    for number in range(limits.NEWCOMERS - 1):
        services.begin(link, f"Guest {number}")
    assert "has taken its 12" in Visitor(d10).answer.text
    host.post("turn_away", Newcomer.objects.latest("pk").key)
    Visitor(d10, "Oskar").sends()
    host.answers("approve_newcomer")
    assert Visitor(d10).answer.status_code == 422

    host.post("close_link")
    assert Client().post(first.link, {"name": "Late"}).status_code == 404
    assert ("Carry on with Noor" in first.client.get(first.link).text, first.sends().status_code) == (True, 302)
    host.post("open_link")
    assert (Client().get(first.link).status_code, services.places_left(OpenLink.objects.get())) == (404, 1)


def test_the_gm_approves_only_what_was_shown_once_and_can_undo_it(host, d10):
    noor = Visitor(d10, "Sbire")
    noor.sends()
    stale = host.shown
    assert noor.client.post(noor.url, {"entelechie": 10}, headers=HTMX)["HX-Refresh"]
    assert host.shown == stale
    noor.client.post(f"{noor.url}wait/")
    assert "no longer waits" in host.answers("approve_newcomer", stale).text
    noor.sends({"entelechie": 2})
    assert "has changed this character" in host.answers("approve_newcomer", stale).text
    assert "Sbire" in host.answers("approve_newcomer").text
    shown = host.shown
    assert [host.answers("approve_newcomer", shown, name="Noor", token="t").status_code for _ in "12"] == [204, 204]
    assert "no longer waits" in host.answers("approve_newcomer", shown, name="Twin").text

    undo(by_gm(d10), d10.entries.latest("pk").key)
    assert "Sent to the GM" in noor.page().text
    host.answers("approve_newcomer", name="Noor")
    assert noor.client.get(noor.url, follow=True).status_code == 200
    undo(by_gm(d10), d10.entries.latest("pk").key)
    host.post("redo", d10.entries.filter(kind="sheet").latest("pk").key)
    assert noor.client.get(noor.url, follow=True).redirect_chain == [(named(d10, "Noor").seat.get_absolute_url(), 302)]


def test_a_renewed_link_stays_ended_when_the_approval_is_undone_and_restored(host, d10):
    noor = Visitor(d10)
    noor.sends()
    host.answers("approve_newcomer")
    approval = d10.entries.latest("pk")
    renew(seat := named(d10, "Noor").seat)
    undo(by_gm(d10), approval.key)
    assert noor.page().status_code == 404
    host.post("redo", approval.key)
    assert named(d10, "Noor").seat.invite_path == seat.invite_path


def test_bad_input_is_named_and_the_rest_is_kept(host, d10):
    noor = Visitor(d10)
    answer = noor.sends({"value.wits": 9, "value.law": 2, "identity.0.note": "Verbena"})
    assert (answer.status_code, "Give this line a name" in answer.text) == (422, True)
    stored = Newcomer.objects.get()
    assert (stored.submitted, stored.values["value.wits"], stored.values["value.law"]) == (False, 1, 2)


def test_the_next_dot_shows_its_odds_unless_players_see_none(host, d10):
    noor = Visitor(d10)
    page = words(noor.sets({"value.law": 3}))
    assert "Arete 1 +●next dot 49 → 65 % 4 freebies" in page
    assert "Law +●next dot 88 → 91 % 2 freebies" in page
    change_settings(by_gm(d10), {"players_see_odds": False})
    assert "%" not in words(noor.page())


def test_a_pasted_sheet_is_counted_and_says_what_was_left(host, d10):
    noor = Visitor(d10)
    text = "Force : ●●●○○\nDroit : 2 (baux)\nAstuce : 12\nEntéléchie : 4\nPV : 99\nXP : 50\n\nHistoriques\nAvatar 3"
    read = words(noor.pastes(text))
    assert all(each in read for each in ("Noor", "Strength&nbsp;3", "(baux)", "Avatar&nbsp;3", "Arete is 4", "not 12"))
    assert "The GM sets these: Experience, " in read
    for unread in ("Hello there", "Name,Wits\nAda,2\nEve,3", "x" * 50_001):
        assert noor.pastes(unread).status_code == 422
    noor.sends()
    host.answers("approve_newcomer")
    sheet = Table(d10).sheet(named(d10, "Noor").key)
    assert (sheet.values["strength"], sheet.character.max_vitality, sheet.gauges[-1].current) == (3, 10, 0)


@pytest.mark.parametrize(("system", "dots"), [("mage", 55), ("d20", 33)])
def test_new_campaign_offers_a_budget_which_is_edited_removed_and_undone(gm_client, system, dots):
    form = filled_in(gm_client.get(reverse("new_campaign")).text)
    gm_client.post(reverse("new_campaign"), form | {"name": "Lyon", "system": system})
    host = Gm(gm_client, campaign := Campaign.objects.get())
    host.post("open_link")
    noor = Visitor(campaign)
    assert f"Dots left {dots}" in words(noor.page())
    assert "Making a character Ruling" in words(host.get("rules"))

    form = filled_in(host.get("budget").text)
    assert "one for each group" in host.post("budget", **form | {"attribute": "lots"}).text
    host.post("budget", **form | {"attribute": "6/4/3"})
    assert Budget.of(campaign).allowance.attribute == (6, 4, 3)
    assert "Making a character This table" in words(host.get("rules"))
    host.post("budget", remove="")
    assert ("Dots left" in words(noor.page()), "Making a character" in words(host.get("rules"))) == (False, False)
    assert noor.sends().status_code == 302
    run(campaign, "undo")
    assert Budget.of(campaign).attribute == "6/4/3"


def test_an_open_sheet_is_counted_too_until_it_has_played(host, d10):
    ada = create_sheet(by_gm(d10), {"name": "Ada", "open_to_player": True})
    phone = Phone(d10, "Ada")
    assert "Dots left 56" in words(phone.get("seat_sheet"))
    tally = phone.client.get(reverse("seat_tally", args=[phone.seat.key]), {"entelechie": 10, "value.law": "x"})
    assert "Arete is 10, and 3 at most" in words(tally)
    phone.post("seat_sheet", **filled_in(phone.get("seat_sheet").text) | {"entelechie": 10})
    assert "Arete is 10, and 3 at most" in words(host.client.get(ada.get_absolute_url()))
    run(d10, "ada wits")
    assert "Over budget" not in words(host.client.get(ada.get_absolute_url()))


def test_what_a_newcomer_types_stays_text(host, d10):
    typed = '<img src="x">'
    noor = Visitor(d10, typed)
    texts = ("description", "gm_notes", "speciality.law", "identity.0.name", "identity.0.note")
    pages = [noor.pastes(f"Wits: 2\nLaw: {typed}"), noor.sets(dict.fromkeys(texts, typed) | {"value.law": 1})]
    noor.sends()
    pages += [noor.page(), noor.client.get(noor.link), host.get("session_zero"), host.get("screen")]
    assert [('<img src="x' in page.text, "&lt;img" in page.text) for page in pages] == [(False, True)] * 6


@pytest.mark.parametrize(
    "rated", ["Avatar 3", "Avatar : 3", "Avatar : ●●●○○", "Avatar ●●●○○", "Ressources 3", "Alliés : 3"]
)
def test_a_background_pasted_with_no_title_goes_under_backgrounds(host, d10, rated):
    Visitor(d10).pastes(f"Essence : Dynamique\nForce 3\nAstuce 2\n{rated}")
    lines = [line[::2] for line in Newcomer.objects.get().lines]
    assert lines == [["identity", None], ["backgrounds", 3]]


@pytest.mark.parametrize("rest", [" (Life 3): heals", " [Life 3] heals", ": heals (Life 3)", " - Life 3 - heals"])
def test_a_pasted_rote_may_say_what_it_does(host, d10, rest):
    read = words(Visitor(d10, "Tom").pastes(f"Arete 3\nLife 3\n\nRotes:\n- Lay on hands{rest}"))
    assert ("Saved spells · Lay on hands (" in read, "heals" in read, "no list" in read) == (True, True, False)


def test_approval_makes_pasted_rotes_spells_and_weapons_gear_and_leaves_the_player_their_secret(host, d10):
    noor = Visitor(d10, "Vesper")
    text = "Manipulation 4 (Cold stare)\nArete 3\nLife 3\nEquipment: knife, rope, club\n\nRotes\nMend flesh (Life 3)"
    read = words(noor.pastes(text))
    assert all(each in read for each in ("Saved spells · Mend flesh (Life 3)", "Only a skill has a speciality"))
    assert not any(each in read for each in ("no list", "Knife"))
    assert "Mend flesh" in words(noor.page())
    noor.sends({"gm_notes": "I am his daughter"})
    assert "Weapons and armour · Knife, Club" in words(host.get("session_zero"))
    assert "An NPC is called" in host.answers("approve_newcomer").text
    host.answers("approve_newcomer", name="Noor")
    sheet = Table(d10).sheet(named(d10, "Noor").key)
    assert [(spell.name, spell.spheres) for spell in sheet.spells] == [("Mend flesh", {"life": 3})]
    assert {gear.key: readied for gear, readied in sheet.items} == {"knife": True, "club": False}
    assert [line.name for line in sheet.lines if line.heading.key == "belongings"] == ["rope"]
    assert "I am his daughter" in noor.client.get(noor.url, follow=True).text


def test_a_d20_hero_keeps_the_bow_and_the_spell_of_a_pasted_sheet_and_the_gm_settles_the_vitality(d20, gm_client):
    host = Gm(gm_client, d20)
    host.post("open_link")
    yse = Visitor(d20, "Ysé")
    yse.pastes("Puissance 4\nPV : 9\nÉquipement : arc, bâton ferré (1d6+1)\nSorts : Trait de feu (2d6)")
    yse.sends()
    assert "asks for 9" in words(host.get("session_zero"))
    host.answers("approve_newcomer", max_vitality=10)
    run(d20, "ysé draw bâton ferré 1d6+1")
    sheet = Table(d20).sheet(named(d20, "Ysé").key)
    assert ({gear.name for gear, _ in sheet.items}, list(sheet.lines)) == ({"Short bow", "Bâton ferré"}, [])
    assert [(spell.name, spell.note) for spell in sheet.spells] == [("Trait de feu", "2d6")]
    assert (sheet.character.vitality, sheet.character.max_vitality) == (10, 10)
