"""Health levels and rolled initiative, as a table plays them."""

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.html import strip_tags

from campaign.catalog.services import save_gear
from campaign.health import DamagePool
from campaign.journal.readers import GM
from campaign.journal.redo import redo
from campaign.journal.undo import Blocked, undo
from campaign.models import Campaign
from campaign.sheet_files.exporting import cast_csv, forum
from campaign.sheet_files.importing.plans import SheetFile, plan_for_system
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet, edit_sheet
from rolls.evening import recap
from rolls.house_rules.services import change_settings
from rolls.models import HouseRules, Request
from rolls.play.table import Table
from rolls.rules.events import Thrown
from tests.campaign.admin.admin_page import AdminPage
from tests.campaign.forms import filled_in
from tests.campaign.sheet_files.samples import actor
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import preview, reading, run, save
from tests.rolls.play.script import key_of, refused, state_of
from tests.seated import Phone
from tests.tables import by_gm, named, render_entry


@pytest.fixture
def mage(d10):
    change_settings(by_gm(d10), {"wounds": "levels"})
    return d10


def track(campaign, name):
    return named(campaign, name).track


def size(campaign, line):
    return next(reading(campaign, line).about["preview"].ready.needs({})).attempt.sum.size


def words(html):
    return " ".join(strip_tags(html).split())


def test_jeanne_shoots_the_henchman(mage, gm_client):
    (aim,) = reading(mage, "jeanne > sbire").about["preview"].ready.damage_odds
    assert (round(float(aim.odds.wounds), 4), round(float(aim.odds.mean), 2)) == (0.7184, 1.75)
    shown = words(preview(gm_client, mage, "jeanne > sbire").text)
    assert "72 % to wound · 1.7 damage on average" in shown
    blow = run(mage, "jeanne > sbire = 7 8 2 3  6 6 9 2 2  7").for_gm.strikes[0].blows[0]
    assert (blow.damage, blow.kind, track(mage, "Sbire"), size(mage, "sbire > bob")) == (2, "lethal", (0, 2, 0, 5), 3)
    screen = gm_client.get(mage.get_absolute_url()).text
    assert 'data-vitality="5" data-marks="0 2 0"' in screen
    assert "Pistol 4 + 1 · 6 6 9 2 2 ⇒ 3 typed Soak 7 ⇒ 1 typed Sbire · 3 − 1 = 2 lethal (7 → 5) · Hurt" in words(
        screen
    )
    run(mage, "sbire -2")
    (aim,) = reading(mage, "jeanne > sbire").about["preview"].ready.damage_odds
    assert round(float(aim.odds.fells), 4) == 0.3108


def test_a_preview_tells_a_blow_that_kills_from_one_that_brings_down(mage, gm_client):
    for blow, fate in {
        "7": "100 % to bring down",
        "8": "100 % to kill",
        "14 bashing": "100 % to bring down",
        "15 bashing": "100 % to kill",
        "1d10": "35 % to bring down, 25 % to kill",  # His jacket soaks a level one time in two.
    }.items():
        assert words(preview(gm_client, mage, f"sbire -{blow}").text).endswith(f"Sbire · {fate}")


def test_the_end_of_a_fight_keeps_a_copy_that_is_down_and_lifts_what_lasts_rounds(mage):
    Phone(mage)
    run(mage, "fight bob,3x sbire", "sbire1 -7", "sbire2 -8", "bob,jeanne is dazed -1 9r", "bob is cursed -1", "end")
    assert [one.name for one in Table(mage).in_view if one.name.startswith("Sbire")] == ["Sbire 1"]
    assert [list(map(str, named(mage, name).conditions.all())) for name in ("Bob", "Jeanne")] == [["Cursed"], ["Dazed"]]
    assert "meets Sbire 1" not in recap.draft(mage)


def test_the_journal_speaks_of_levels(mage):
    told = [words(render_entry(run(mage, line), mage, GM)) for line in ("bob -7", "bob +4")]
    assert "Incapacitated" in told[0]
    assert "+4 levels" in told[1]


def test_players_learn_neither_the_soak_nor_the_boxes_of_an_npc(mage):
    told = run(mage, "bob > sbire with bare = 7 7 7 2 2 2 2 / 6 6 6 6 2 / 7 2 2 2").for_players
    assert (track(mage, "Sbire"), len(list(told.find(Thrown)))) == ((3, 0, 0, 4), 1)
    page = Phone(mage, "Bob").everything()
    assert "Soak" not in page
    assert 'data-marks="3' not in page
    assert run(mage, "sbire > bob = 7 2 2 / 6 6 6 2 / 7 2 2").for_players.strikes[0].blows[0].soak.total == 1
    assert 'data-marks="2 0 0"' in Phone(mage).everything()


def test_a_parry_takes_its_successes_from_the_damage_and_spare_dice_are_ignored(mage):
    strike = run(mage, "idriss > sbire parry = 7 7 7 7 2 2 / 7 7 2 2 / 2 2 2 2 2 2 / 7").for_gm.strikes[0]
    assert (strike.extra, len(strike.throw.dice), strike.blows[0].soak) == (1, 3 + 2 + 1, None)
    assert run(mage, "jeanne > sbire = 2 2 2 2 6 6 6 6 7").for_gm.hits == 0
    with refused(mage, "for the soak"):
        run(mage, "jeanne > sbire = 7 2 2 2 6 6 6 6")


def test_each_of_several_targets_soaks_and_a_mob_is_one_entry(mage):
    run(mage, "fight jeanne,idriss,2x sbire", "jeanne > sbires sweep = 7 2 2 2 / 6 6 6 2 / 7 / 2")
    assert [track(mage, f"Sbire {number}").lethal for number in (1, 2)] == [2, 3]
    before = state_of(mage)
    (toll,) = run(mage, "sbires > jeanne = 7 2 2 / 6 6 2 2 / 2 2 / 7 7 2 / 6 6 6 2 2 / 7 2").for_gm.tolls
    assert (toll.blow.damage, toll.blow.kind, toll.blow.marks) == (4, "bashing", (4, 0, 0))
    run(mage, "undo")
    assert state_of(mage) == before


def test_wounds_spare_magic_and_gauges_and_the_incapacitated_roll_nothing(mage):
    run(mage, "maelle -4 contondants")
    assert [size(mage, f"maelle {what}") for what in ("int+occ", "magic", "willpower")] == [5, 3, 5]
    run(mage, "maelle -3 aggravated")
    assert (track(mage, "Maëlle"), size(mage, "maelle int+occ")) == ((4, 0, 3, 0), 0)


def test_a_fighter_at_0_acts_in_its_beat_then_lies_alive_until_finished(mage, gm_client):
    run(mage, "fight bob,idriss,sbire", "idriss -7 bashing")
    assert size(mage, "idriss > sbire") == 6 - 5
    run(mage, "idriss > sbire = 2", "sbire -7")
    assert [Table(mage).now.health(key_of(mage, name)) for name in ("Idriss", "Sbire")] == ["down", "down"]
    assert "die" not in recap.draft(mage)
    assert "to kill" in preview(gm_client, mage, "bob > sbire").text
    assert run(mage, "sbire -1").for_players.blows[0].health == "dead"
    assert "Sbire dies" in recap.draft(mage)
    with refused(mage, "already dead"):
        run(mage, "bob > sbire")
    run(mage, "end", "all rest 1")
    assert track(mage, "Idriss").left == 7


@pytest.mark.parametrize(
    ("blow", "meanwhile", "end"),
    [("7 bashing", "reeling, one last action", "Idriss goes down"), ("8", "dying, one last action", "Idriss falls")],
)
def test_only_one_who_is_killed_is_told_as_dying(mage, gm_client, blow, meanwhile, end):
    def pages():
        return [words(gm_client.get(mage.get_absolute_url()).text), words(Phone(mage, "Bob").get().text)]

    lives = "bashing" in blow
    run(mage, "fight bob,idriss,sbire", f"idriss -{blow}")
    assert all(meanwhile in page and ("dying" in page) != lives for page in pages())
    assert ("Idriss will then go down" in preview(gm_client, mage, "idriss > sbire").text) == lives
    run(mage, "next")
    assert all(end in page and ("Idriss falls" in page) != lives for page in pages())
    run(mage, "end")
    assert ("Idriss goes down" in recap.draft(mage), "Idriss dies" in recap.draft(mage)) == (lives, not lives)


def test_a_spell_deals_two_levels_a_success_which_are_soaked(mage):
    run(mage, "maelle magic > sbire = 7 7 2 / 7")
    assert track(mage, "Sbire") == (0, 3, 0, 4)
    run(mage, "maelle magic > bob 3 aggravated = 7 7 2", "maelle magic > sbire + = 7 2 2")
    assert (track(mage, "Bob").aggravated, track(mage, "Sbire").lethal) == (3, 1)
    save(mage, "Maëlle", name="Shove", effect="wound", dice="2D6", damage_kind="bashing")
    assert run(mage, "maelle magic shove > jeanne = 7 2 2 / 2 2").for_gm.blows[0].marks == (2, 0, 0)
    assert save(mage, "Maëlle", name="Mend", effect="heal").per_success


def test_players_roll_their_own_damage_and_soak(mage):
    change_settings(by_gm(mage), {"players_roll": True})
    run(mage, "bob > idriss parry ask")
    bob, idriss, key = Phone(mage, "Bob"), Phone(mage, "Idriss"), Request.objects.get().key
    bob.post("seat_roll", key, part="attack", typed="7 7 7 2 2 2")
    idriss.post("seat_roll", key, part="parry", typed="7 2 2 2 2 2")
    assert "Roll the damage: 5D10" in words(bob.news())
    bob.post("seat_roll", key, part="damage", typed="6 6 6 1 0")
    assert "Roll your soak: 1D10" in words(idriss.news())
    idriss.post("seat_roll", key, part="soak_0", typed="8")
    assert track(mage, "Idriss").lethal == 3


def test_turning_the_rule_on_shows_what_will_change_and_one_undo_puts_it_back(d10, gm_client):
    whip = save_gear(by_gm(d10), None, {"kind": "weapon", "name": "Whip", "dice": "1D6"})
    run(d10, "bob -7", "sbire -99")
    before, url = state_of(d10), reverse("settings", args=[d10.key])
    page = gm_client.post(url, filled_in(gm_client.get(url).text) | {"wounds": "levels"}).text
    assert (page.count("data-confirm"), state_of(d10)) == (1, before)
    assert filled_in(page)[f"pool.{whip.key}"] == "1"
    assert gm_client.post(url, filled_in(page) | {f"pool.{whip.key}": "99"}).status_code == 422
    gm_client.post(url, filled_in(page) | {f"damage_kind.{whip.key}": "bashing"})
    assert (track(d10, "Bob"), track(d10, "Jeanne")) == ((0, 3, 0, 4), (0, 0, 0, 7))
    assert named(d10, "Sbire").killed
    assert {each.name: each.damage_pool for each in d10.gear.filter(kind="weapon")} == {
        "Bare hands": DamagePool(0, True, "bashing"),
        "Club": DamagePool(1, True, "bashing"),
        "Knife": DamagePool(1, True, "lethal"),
        "Sword": DamagePool(2, True, "lethal"),
        "Pistol": DamagePool(4, False, "lethal"),
        "Shotgun": DamagePool(8, False, "lethal"),
        "Whip": DamagePool(1, True, "bashing"),
    }
    assert "heroes_down" not in gm_client.get(url).text
    run(d10, "undo")
    assert state_of(d10) == before


def test_leaving_the_rule_kills_no_hero(mage, d20):
    switch = mage.entries.get()
    create_sheet(by_gm(mage), {"name": "Newcomer"})
    run(mage, "newcomer -7 bashing")
    with refused(mage, "would die"):
        change_settings(by_gm(mage), {"wounds": "points"})
    with pytest.raises(Blocked):
        undo(by_gm(mage), switch.key)
    run(mage, "newcomer +2")
    change_settings(by_gm(mage), {"wounds": "points"})
    assert (named(mage, "Newcomer").vitality, named(mage, "Newcomer").bashing) == (2, 0)
    with refused(mage, "only under the house rule"):
        run(mage, "bob -2 bashing")
    with refused(d20, "for D10"):
        change_settings(by_gm(d20), {"wounds": "levels"})


def test_marks_follow_an_edit_and_go_through_the_admin_site_and_the_file(mage, gm, admin_client):
    def edited(**changes):
        edit_sheet(by_gm(mage), key_of(mage, "Bob"), changes)
        return track(mage, "Bob")

    assert edited(bashing=2, aggravated=1) == (2, 0, 1, 4)
    assert edited(vitality=2) == (2, 2, 1, 2)
    assert edited(vitality=5) == (0, 1, 1, 5)
    with refused(mage, "more marks"):
        edited(vitality=6, bashing=3)
    assert AdminPage(admin_client, named(mage, "Bob")).save(bashing="3", soaks="lethal")
    twin = named(round_trip(mage, gm), "Bob")
    assert (twin.track, twin.soaks, twin.campaign.has_levels()) == ((3, 0, 1, 3), "lethal", True)
    assert edited(killed=True).left == 0
    assert (edited(vitality=1).left, named(mage, "Bob").killed) == (1, False)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_boxes_go_through_the_csv_and_the_forum_text(mage, gm, language):
    run(mage, "bob -1 aggravated", "bob -1", "bob -2 bashing", "jeanne -8", "idriss -7 bashing", "sbire -1 bashing")
    sheets = Table(mage).sheets([key_of(mage, name) for name in ("Bob", "Jeanne", "Idriss", "Sbire")])
    with translation.override(language):
        files = [cast_csv.write(sheets, Catalog(mage)), "\n".join(map(forum.write, sheets)).encode()]
    for data in files:
        assert all(each in data.decode() for each in ("✱X//□□□", "XXXXXXX†"))
        other = found_campaign(gm, "Other", "mage")
        import_sheets(by_gm(other), SheetFile(data))
        assert {one.name: (one.track, one.killed) for one in other.characters.all()} == {
            sheet.name: (sheet.track, sheet.name == "Jeanne") for sheet in sheets
        }
        assert plan_for_system("d10", SheetFile(data)).arrivals[0].character.vitality == 5
    import_sheets(by_gm(mage), SheetFile(b"Name,Health boxes\nJeanne,*x/oooo"))
    assert (track(mage, "Jeanne"), named(mage, "Jeanne").killed) == ((1, 1, 1, 4), False)
    with refused(mage, "a sign for each box"):
        import_sheets(by_gm(mage), SheetFile(b"Name,Health boxes\nBob,hurt"))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_what_stamina_soaks_goes_through_the_csv(mage, gm, language):
    import_sheets(by_gm(mage), SheetFile(b"Name,Soaks with Stamina\nBob,lethal\nSbire,All"))
    with translation.override(language):
        data = cast_csv.write(
            Table(mage).sheets([key_of(mage, name) for name in ("Bob", "Jeanne", "Sbire")]), Catalog(mage)
        )
    other = found_campaign(gm, "Other", "mage")
    import_sheets(by_gm(other), SheetFile(b"Name,Soaks with Stamina\nJeanne,all"))
    import_sheets(by_gm(other), SheetFile(data))
    assert dict(other.characters.values_list("name", "soaks")) == {"Bob": "lethal", "Jeanne": "", "Sbire": "all"}
    with refused(mage, "bashing, lethal or all"):
        import_sheets(by_gm(mage), SheetFile(b"Name,Soaks with Stamina\nBob,some"))


@pytest.mark.both_databases
def test_the_switch_is_not_undone_or_restored_under_a_sheet_that_it_never_converted(d10):
    change_settings(by_gm(d10), {"wounds": "levels"})
    switch = d10.entries.latest("pk")
    made = run(d10, "new npc Bouncer 7d")
    with pytest.raises(Blocked) as blocked:
        undo(by_gm(d10), switch.key)
    assert blocked.value.blockers == [made]
    run(d10, "undo", "undo", "new npc Bouncer 7d")
    with refused(d10, "no longer fits"):
        redo(by_gm(d10), switch.key)


def test_a_foundry_actor_keeps_its_marks(mage, gm_client):
    damage = {"bashing": 2, "lethal": 1, "aggravated": 1}
    import_sheets(by_gm(mage), SheetFile(actor(health={"damage": damage}).encode()))
    assert track(mage, "Maël") == (2, 1, 1, 3)


def test_an_invented_npc_fights_and_gives_up_under_health_levels(mage):
    run(mage, "new npc Bouncer 7d", "fight bob,bouncer")
    assert run(mage, "bouncer draw bat +1 bashing").for_gm.pool == (1, True, "bashing")
    strike = run(mage, "bouncer > bob = 7 2 2 2 2 2 2 / 6 6 6 6 / 2 2 2").for_gm.strikes[0]
    assert (strike.weapon_dice, track(mage, "Bob")) == (4, (4, 0, 0, 3))
    assert Table(mage).now.actors[key_of(mage, "Bouncer")].vitality.stamina == 3
    run(mage, "undo", "redo", "bouncer -2", "bouncer surrenders")
    assert (run(mage, "end").for_gm.won, track(mage, "Bob"), track(mage, "Bouncer")) == (
        "party",
        (4, 0, 0, 3),
        (0, 2, 0, 5),
    )


def test_a_weapon_is_written_as_a_pool(mage, gm_client):
    url = f"{reverse('new_gear', args=[mage.key])}?kind=weapon"
    gm_client.post(url, filled_in(gm_client.get(url).text) | {"name": "Claws", "pool": 2, "damage_kind": "aggravated"})
    assert mage.gear.get(name_en="Claws").damage_pool == (2, True, "aggravated")
    assert "Strength + 2, aggravated" in words(gm_client.get(reverse("gear", args=[mage.key])).text)


def test_rolled_initiative(d10, gm_client):
    def order():
        now = Table(d10).now
        return [(rank, [now.actors[one.key].name for one in beat]) for rank, beat in now.order.beats]

    with refused(d10, "no dice"):
        run(d10, "fight bob,sbire = 3 4")
    change_settings(by_gm(d10), {"initiative": "rolled"})
    assert "dice of initiative: Bob, Jeanne, Sbires" in preview(gm_client, d10, "fight bob,jeanne,2x sbire").text
    assert "Too many dice" in preview(gm_client, d10, "fight bob,2x sbire = 1 2 3").text
    told = run(d10, "fight bob,jeanne,2x sbire = 1 0 3").for_players
    assert [each.throw.total for each in told.dice] == [1, 10]
    assert order() == [(15, ["Jeanne"]), (7, ["Bob", "Sbire 1", "Sbire 2"])]
    run(d10, "join 1x sbire,idriss = 2", "jeanne leave", "next", "next", "join jeanne", "next", "next")
    assert order() == [(15, ["Jeanne"]), (9, ["Idriss"]), (7, ["Bob", "Sbire 1", "Sbire 2", "Sbire 3"])]


def test_a_new_mage_campaign_has_its_rules_and_marks_them_as_rulings(gm_client):
    gm_client.post(reverse("new_campaign"), {"name": "Lyon", "system": "mage"})
    campaign = Campaign.objects.get()
    rules = HouseRules.of(campaign)
    assert (campaign.system, rules.wounds, rules.initiative) == ("d10", "levels", "rolled")
    assert (rules.botch, rules.wide_difficulty, campaign.entries.count()) == ("no-success", True, 0)
    assert create_sheet(by_gm(campaign), {"name": "Ana"}).track == (0, 0, 0, 7)
    page = words(gm_client.get(reverse("rules", args=[campaign.key])).text)
    assert all(each in page for each in ("RulingDamage is a pool", "+ 1D10 acts first", "Crippled −5"))
    assert "means death" not in page


@pytest.mark.parametrize(
    ("typed", "name", "pool"),
    [
        *((f"pistol{said}", "Pistol", (4, False, "lethal")) for said in ("", " 4", " 4d", " 4d10")),
        *((f"rifle {said}", "Rifle", (4, False, "lethal")) for said in ("4", "4d")),
        ("colt 45 6d aggravés", "Colt 45", (6, False, "aggravated")),
        ("axe force + 3", "Axe", (3, True, "lethal")),
        ("club +1", "Club", (1, True, "bashing")),
    ],
)
def test_an_npc_is_armed_with_the_pool_that_is_typed(mage, typed, name, pool):
    run(mage, "new npc Roche", f"roche draw {typed}")
    weapon, like = (
        Table(mage).sheet(key_of(mage, "Roche")).weapon,
        mage.gear.get(name_en="Club" if pool[1] else "Pistol"),
    )
    assert (weapon.name, weapon.damage_pool, mage.gear.filter(name_en=name).count()) == (name, pool, 1)
    assert (weapon.skill_id, weapon.unparriable) == (like.skill_id, like.unparriable)


def test_damage_that_is_no_pool_is_refused_and_the_pool_in_force_is_quoted(mage, gm_client):
    for typed in ("rifle 2d6", "rifle 1d10+2", "rifle 0", "rifle 51"):
        with refused(mage, "damage is a pool"):
            run(mage, f"sbire draw {typed}")
    with refused(mage, "“Pistol” .4 dice"):
        run(mage, "sbire draw pistol 5")
    for typed, offered in (("sbire draw awl", "sbire draw Awl +1"), ("bob draw shotg", "bob draw Shotgun 8d")):
        assert preview(gm_client, mage, typed).context["offer"][1] == offered
        run(mage, offered)
    url, item = reverse("invent_gear", args=[mage.key]), {"who": key_of(mage, "Sbire"), "kind": "weapon", "name": "Axe"}
    assert "damage is a pool" in gm_client.post(url, item | {"worth": "2D6"}).text
    gm_client.post(url, item | {"worth": "Strength + 2"})
    assert "Axe · Strength + 2" in words(gm_client.get(reverse("invent", args=[mage.key]), {"what": "weapon"}).text)


def test_a_spell_composed_in_a_fight_has_a_target_and_lapses_with_it_unless_it_heals(mage, gm_client):
    phone, spell = Phone(mage, "Maëlle"), {"mode": "magic", "sphere.forces": 2, "effect": "wound"}
    assert 'name="effect"' not in phone.get("seat_chances", **spell).text
    run(mage, "fight maelle,bob,sbire")
    assert "→ Sbire" in phone.get("seat_chances", **spell).text
    phone.post("seat_ask", aim=key_of(mage, "Sbire"), **spell)
    asked = Request.objects.get().planned
    assert (asked.targets, asked.spell.effect, asked.spell.level) == ((key_of(mage, "Sbire"),), "wound", 2)
    assert "Sbire" in words(gm_client.get(mage.get_absolute_url()).text.split("card request")[1].split("</article>")[0])
    run(mage, "maelle magic forces2 > sbire = 7 7 2 / 2")
    assert (track(mage, "Sbire").lethal, Request.objects.get().is_open) == (4, False)
    assert "Damage 4 Soak" in words(gm_client.get(mage.get_absolute_url()).text)

    phone.post("seat_ask", **spell)
    phone.post("seat_ask", aim=key_of(mage, "Bob"), **spell | {"effect": "heal"})
    run(mage, "end")
    assert [each.status for each in Request.objects.all()][-2:] == ["lapsed", "asked"]
