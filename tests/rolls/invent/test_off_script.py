"""People who come and go in a story that nobody prepared."""

from django.urls import reverse

from campaign.models import Meeting
from campaign.sheets.forms import SheetForm
from campaign.sheets.services import edit_sheet
from campaign.sheets.tags import score_groups
from rolls.cast.parts import for_gm
from rolls.invent.names import free_names
from rolls.play.table import Table
from rolls.rules.initiative import FOES, PARTY
from tests.rolls.belongings.test_belongings import owned, write
from tests.rolls.commands.box import preview, run, sides
from tests.rolls.play.script import key_of, refused
from tests.scenes import prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named


def on_stage(campaign):
    return [one.name for one in Table(campaign).cast if one.in_scene and not one.is_player]


def side_of(campaign, name):
    return Table(campaign).now.fighter(key_of(campaign, name)).side


def test_a_tavern_remembers_its_people_and_prisoners_but_not_the_sheet_of_a_mob(d20):
    Phone(d20)
    run(d20, "new npc Kerbrat", "new scene Tavern", "kerbrat enters", "new npc Docker", "docker draw stool 9d6")
    run(d20, "fight thorveld,3x docker")
    cast = for_gm(Table(d20))
    assert key_of(d20, "Docker") in dict(cast["aside"]).keys() - dict(cast["npcs"]).keys()
    run(d20, "docker1 -10", "thorveld > docker1 ko = 1 6 6")
    ended = run(d20, "docker2 surrenders", "docker3 -99", "end")
    assert len(ended.for_gm.loot[0].holders) == 3
    assert Meeting.objects.filter(character__name="Docker 2", place="Tavern").exists()
    run(d20, "new scene Lighthouse", "scene tavern")
    assert on_stage(d20) == ["Docker 1", "Docker 2", "Kerbrat"]


def test_a_companion_follows_the_party_and_fights_on_its_side(d10):
    run(d10, "vesper show", "vesper follows", "new scene Quay", "fight all,2x sbire")
    assert (side_of(d10, "Vesper"), side_of(d10, "Sbire 1")) == (PARTY, FOES)
    run(d10, "sbire1 suit", "vesper stays")
    assert (side_of(d10, "Vesper"), side_of(d10, "Sbire 1")) == (FOES, PARTY)
    run(d10, "end", "new scene Bridge")
    assert on_stage(d10) == ["Sbire 1"]
    run(d10, "sbire1 sort")
    assert on_stage(d10) == []
    with refused(d10, "already of the party"):
        run(d10, "bob follows")


def test_a_companion_stays_when_its_copies_go(d10):
    run(d10, "sbire follows", "fight bob,2x sbire", "end")
    assert "Sbire" in on_stage(d10)


def test_notes_add_up_for_the_gm_alone_and_an_invented_scene_offers_no_next(d10, gm_client):
    prepare_scene(d10, "Attic")
    run(d10, "new scene Quay", "new npc Kerbrat", "kerbrat note Receleuse, #1")
    gm_client.post(reverse("note_on_character", args=[d10.key, key_of(d10, "Kerbrat")]), {"jotted": "Owes Bob"})
    gm_client.post(reverse("note_on_scene", args=[d10.key, Table(d10).scene.key]), {"jotted": "Trapdoor"})
    assert named(d10, "Kerbrat").gm_notes == "Receleuse, #1\n\nOwes Bob"
    screen, phone = gm_client.get(d10.get_absolute_url()).text, Phone(d10, "Bob").everything()
    assert ("Trapdoor" in screen, "Play the scene" in screen) == (True, False)
    assert not [word for word in ("Trapdoor", "Receleuse") if word in phone]


def test_the_gm_is_told_who_arrives_still_hidden(d10):
    prepare_scene(d10, "Attic", "Sbire")
    entry = run(d10, "sbire hide", "sbire leave", "scene attic")
    assert ([who.name for who in entry.for_gm.hiding], entry.for_players.hiding) == (["Sbire"], ())


def test_a_hero_draws_a_belonging_that_names_a_weapon(d10):
    write(d10, "Maëlle", "club")
    run(d10, "maelle draw club")
    assert (Table(d10).sheet(key_of(d10, "Maëlle")).weapon.name, owned(d10, "Maëlle")) == ("Club", {})


def test_rests_count_down_a_condition_in_days(d10, gm_client):
    run(d10, "bob est empoisonné -1 3 jours", "date 3 brumaire", "rest 2")
    assert named(d10, "Bob").conditions.get().days == 1
    assert "The date stays “3 brumaire”" in preview(gm_client, d10, "rest").text
    run(d10, "rest")
    assert not named(d10, "Bob").conditions.exists()


def test_a_d20_skill_alone_is_remarked_on(d20, gm_client):
    skill = d20.traits.filter(kind="skill").first().name
    lines = (f'thorveld "{skill}"', f'thorveld pow+phy+"{skill}"', "thorveld pow")
    assert ["the skill alone" in preview(gm_client, d20, line).text for line in lines] == [True, False, False]


def test_any_npc_can_have_one_figure_and_its_sheet_then_shows_only_what_is_set(d10):
    forms = [SheetForm(Table(d10).sheet(key_of(d10, name))) for name in ("Sbire", "Bob")]
    assert ["figure" in form.fields for form in forms] == [True, False]
    offered = free_names(Table(d10))[0]
    run(d10, f"new npc Old {offered}")
    assert offered not in free_names(Table(d10))
    edit_sheet(by_gm(d10), key := key_of(d10, f"Old {offered}"), {"value.wits": 4})
    assert [one.trait.key for _, some in score_groups(Table(d10).sheet(key), "attribute") for one in some] == ["wits"]


def test_under_a_false_name_the_true_one_is_for_the_gm_alone(d10, gm_client):
    phone = Phone(d10, "Bob")
    run(d10, "new npc Alba Caduca", "alba leave")
    edit_sheet(by_gm(d10), key_of(d10, "Alba Caduca"), {"name": "Bag Lady", "aliases": "Alba Caduca"})
    prepare_scene(d10, "Alley", "Bag Lady")
    run(d10, "scene alley", "bag dex")
    assert [name in phone.everything() for name in ("Bag Lady", "Caduca")] == [True, False]
    assert "Bag Lady" in preview(gm_client, d10, "caduca").text


def test_a_hero_takes_up_a_weapon_of_the_campaign_and_an_invented_one_has_the_best_skill(d10):
    run(d10, "maelle draw shotgun")
    edit_sheet(by_gm(d10), key := key_of(d10, "Maëlle"), {"value.melee": 0, "value.brawl": 2, "value.firearms": 4})
    assert Table(d10).sheet(key).weapon.name == "Shotgun"
    run(d10, "maelle draw staff 1d6")
    assert Table(d10).sheet(key).weapon.skill.key == "brawl"


def test_an_invented_npc_who_becomes_a_hero_keeps_its_figure(d20):
    run(d20, "new npc Jehan c8")
    edit_sheet(by_gm(d20), key_of(d20, "Jehan"), {"is_player": True})
    assert sides(d20, "jehan pow+phy")[0][2] == 8
    assert "one figure for all rolls · 8" in Phone(d20, "Jehan").get().text
