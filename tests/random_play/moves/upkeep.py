"""What the GM prepares, edits and takes back."""

from django.contrib.auth.models import User
from django.test import Client

from campaign.catalog import services as catalog_edits
from campaign.catalog.services import save_heading
from campaign.journal.corrections import correct
from campaign.journal.reveals import reveal, reveals_of
from campaign.journal.revisions import Revision
from campaign.lists import services as lines
from campaign.models import Carried, Scene
from campaign.sheet_files.importing.plans import SheetFile
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets import services as edits
from campaign.sheets.portraits import set_portrait
from rolls.cast import services as switches
from rolls.clues import services as clues
from rolls.evening import closing, recap
from rolls.house_rules.services import INITIATIVE, change_settings
from rolls.magic import services as spells
from rolls.models.house_rules import RULES, HouseRules
from rolls.scenes import services as scenes
from tests.campaign.admin.admin_page import AdminPage
from tests.pictures import picture_in
from tests.random_play.cast import HUSH, SEATED, few_traits
from tests.random_play.run import EVERY_SEAT, undo_with_what_is_offered
from tests.random_play.stored import differences, everything_stored, journalled
from tests.tables import save_line


def _unseated(run, **like):
    """A seat lasts only while its character is a player's, and in the campaign."""
    return run.one(run.campaign.characters.filter(**like).exclude(name__in=SEATED))


def edit_sheet(run):
    who, trait, gear = run.who(), run.trait("attribute", "skill", "sphere"), run.one(run.campaign.gear)
    changes = run.either(
        {f"value.{trait.key}": run.either(trait.minimum, 3, trait.maximum)},
        {f"gear.{gear.key}": run.either("readied", "carried", "none")},
        {"max_vitality": run.either(6, 12, 20)},
        {"vitality": run.either(0, 5)},
        {"entelechie": run.either(0, 2, 4)},
    )
    return run.calls(edits.edit_sheet, who.key, changes, unseen_by=EVERY_SEAT if who.hidden else ())


def edit_notes(run):
    return run.calls(edits.edit_sheet, run.who().key, {"gm_notes": run.fresh(HUSH)}, unseen_by=EVERY_SEAT)


def change_the_cast(run):
    who = _unseated(run, copy_of=None)
    return run.calls(
        *run.either(
            (edits.create_sheet, {"name": run.fresh("Imp"), "is_player": False, "hidden": run.maybe()}),
            (edits.duplicate_sheet, who.key),
            (edits.set_archived, who.key, not who.archived),
            (edits.set_archived, _unseated(run).key, run.maybe(odds=0.5)),
            (edits.edit_sheet, who.key, {"is_player": not who.is_player}),
            (edits.edit_sheet, _unseated(run).key, {"hidden": run.maybe(odds=0.5)}),
        )
    )


def set_a_portrait(run):
    who, picture = run.who(), picture_in(run.campaign, run.either("red", "blue", "green"))
    run.stored = everything_stored()
    edit = Revision({"picture_id": run.either(picture.pk, picture.pk, None)})
    return run.calls(set_portrait, who.key, edit, unseen_by=EVERY_SEAT * who.hidden)


def flip_a_switch(run):
    who, switch = run.who(), run.either("in_scene", "shows_vitality", "open_to_player")
    return run.calls(switches.flip, [who.key], switch, not getattr(who, switch), unseen_by=EVERY_SEAT * who.hidden)


def import_a_sheet(run):
    name = run.either(run.who().name, run.fresh("Elf"))
    table = f"Name;{run.trait('attribute').name_en};Vitality\n{name};{run.either(2, 4)};{run.either(7, 14)}"
    return run.calls(import_sheets, SheetFile(table.encode()))


def edit_in_the_admin(run):
    client = Client()
    client.force_login(User.objects.get_or_create(username="owner", is_staff=True, is_superuser=True)[0])
    page, dice = AdminPage(client, run.one(run.campaign.gear.filter(kind="weapon"))), run.either("1d8", "2d4", "3")
    return run.does(f"admin {page.url}", lambda _: None if page.save(dice=dice) else "refused")


def edit_a_trait(run):
    trait = run.one(few_traits(run.campaign, "attribute", "skill", "sphere", "gauge"))
    changes = run.either({"retired": not trait.retired}, {"maximum": trait.maximum + run.either(-1, 1)})
    new = {"name": run.fresh("Knack"), "kind": "skill"}
    return run.calls(catalog_edits.save_trait, *run.either((trait.key, changes), (trait.key, changes), (None, new)))


def edit_gear(run):
    gear = run.one(Carried.objects.filter(character__campaign=run.campaign)).gear
    changes = run.either({"retired": not gear.retired}, {"skill": run.trait("skill").key}, {"unparriable": True})
    return run.calls(catalog_edits.save_gear, gear.key, changes)


def house_rule(run):
    field = HouseRules._meta.get_field(run.one(RULES))
    if field.name in INITIATIVE:
        value = run.trait("attribute", "skill").key
    elif field.choices:
        value = run.one(field.choices)[0]
    else:
        now = getattr(HouseRules.of(run.campaign), field.name)
        value = not now if isinstance(now, bool) else run.either(0, 1, 3)
    return run.calls(change_settings, {field.name: value})


def wound_rule(run):
    return run.calls(change_settings, {run.either("heroes_down", "wound_penalties", "good_hits"): run.maybe(odds=0.7)})


def edit_a_list(run):
    if run.maybe(odds=0.5):
        return run.calls(save_heading, None, {"name": run.fresh("Debts")})
    heading = run.one(run.campaign.headings)
    return run.calls(save_heading, heading.key, {"retired": not heading.retired})


def add_a_line(run):
    secret = run.maybe()
    values = {"heading_id": run.one(run.campaign.headings).pk, "number": 2, "gm_only": secret}
    values["name"] = run.fresh(HUSH if secret else "Gold")
    return run.calls(save_line, run.who(is_player=True).key, values, unseen_by=EVERY_SEAT * secret)


def delete_a_line_or_a_spell(run):
    if run.maybe(odds=0.5):
        return run.calls(spells.delete_spell, (spell := run.spell()).character.key, spell.key)
    line = run.line()
    return run.calls(lines.delete_line, line.character.key, line.key, unseen_by=EVERY_SEAT * line.gm_only)


def save_a_spell(run):
    who = run.who(entelechie__gt=0, **run.either({}, {"name__in": SEATED}))
    values = {"name": run.fresh("Bolt")} | run.either(
        {},
        {"effect": "wound", "dice": "1d6", "per_success": True},
        {"effect": "heal", "dice": "2d4"},
        {"effect": "condition", "condition": "dazed", "modifier": -1, "rounds": 2},
    )
    if run.campaign.system == "d10":
        values |= {"spheres": {run.trait("sphere").key: 1}, "manner": run.either("coincidental", "vulgar")}
    return run.calls(spells.save_spell, who.key, values, unseen_by=set(EVERY_SEAT) - {who.name})


def prepare_a_scene(run):
    if run.maybe():
        return run.calls(scenes.add_scene, run.fresh("Attic"), unseen_by=EVERY_SEAT)
    scene = run.one(run.campaign.scenes)
    unseen_by = () if scene.status in Scene.SHOWN else EVERY_SEAT
    if run.maybe(odds=0.2):
        return run.calls(scenes.delete_scene, scene.key, unseen_by=unseen_by)
    edit, npc = Revision({"players_text": run.fresh("Fog"), "gm_text": HUSH}), run.who(is_player=False)
    return run.calls(scenes.edit_scene, scene.key, edit, [npc.key], unseen_by=unseen_by)


def prepare_a_clue(run):
    if run.maybe(odds=0.6):
        values = {"title": run.fresh("Hint"), "scene_id": run.one(run.campaign.scenes).pk, "needed": run.either(1, 2)}
        values["first_trait_id"] = run.trait("attribute").pk
        return run.calls(clues.save_clue, Revision(values), unseen_by=EVERY_SEAT)
    clue = run.one(run.campaign.clues)
    knowers = {row.knower and row.knower.name for row in clue.knowledge.all()}
    act = run.either((clues.delete_clue,), (clues.save_clue, Revision({"text": run.fresh("Ink")})))
    return run.calls(*act, clue.key, unseen_by=() if None in knowers else set(EVERY_SEAT) - knowers)


def hand_over(run):
    item = run.one(Carried.objects.filter(character__campaign=run.campaign))
    return run.posts("hand_over", givers=item.character.key, gear=item.gear.key, receiver=run.who().key)


def _close(run, words):
    awards = {run.who(is_player=True).key: run.either(1, 4)}
    return run.calls(closing.close, closing.Closing(awards, run.either(0, 1), words, closing.last_key(run.campaign)))


def close_with_a_recap(run):
    return _close(run, recap.draft(run.campaign) or "Nothing")


def close_without_one(run):
    return _close(run, "")


def reveal_a_secret(run):
    secret, to = run.entry(audience="gm", told__isnull=False, undone_by=None), run.who(is_player=True)
    if run.maybe(odds=0.5):
        return run.calls(reveal, secret.key)
    return run.calls(reveal, secret.key, to.key, unseen_by=set(EVERY_SEAT) - {to.name})


def correct_words(run):
    entry = run.entry(told__isnull=False)
    revealed = run.campaign.entries.filter(facts__secret=entry.key).exists() or reveals_of(entry)
    unseen_by = EVERY_SEAT if entry.is_secret and not revealed else ()
    return run.calls(correct, entry.key, run.fresh("Rather "), unseen_by=unseen_by)


def undo_the_last_act(run):
    """All that it changed is as it was."""
    key, before = run.one(run.stored_before.items())
    step = run.posts("undo", key, unseen_by=run.unseen_by[key])
    traces = journalled(differences(before, run.stored))
    assert not (step and traces), f"an undo left a trace: {run.log[-2:]} {traces}"
    return step


def undo_out_of_order(run):
    entry = run.entry(pk__gt=run.start, undoable=True, undone_by=None)
    run.log.append(f"(the entry is a {entry.kind}: {str(entry.facts)[:150]})")
    return run.calls(undo_with_what_is_offered, entry.key)


def type_undo(run):
    run.entry(pk__gt=run.start, undoable=True, undone_by=None, actor="gm")
    return run.types("undo")
