"""What the GM does when the story leaves its script."""

from campaign.journal.redo import redo
from campaign.models import Line
from rolls.play.table import Table
from tests.pictures import picture_in
from tests.random_play.cast import SEATED
from tests.random_play.run import EVERY_SEAT
from tests.random_play.stored import differences, everything_stored, journalled


def undo_and_restore(run):
    """All is as it was before the undo."""
    key, _ = run.one(run.stored_before.items())
    before = run.stored
    if not run.posts("undo", key, unseen_by=run.unseen_by[key]):
        return None
    step = run.posts("redo", key, unseen_by=run.unseen_by[key])
    assert step, f"what was just undone could not be restored: {run.log[-3:]}"
    assert not journalled(differences(before, run.stored)), f"a redo left a trace: {run.log[-3:]}"
    return step


def restore_out_of_order(run):
    entry = run.entry(pk__gt=run.start, undoable=True, undone_by__isnull=False)
    along = run.campaign.entries.filter(undone_by=entry.undone_by_id).values_list("key", flat=True)
    return run.calls(redo, entry.key, frozenset(along))


def give_up(run):
    fighter = run.who(key__in=Table(run.campaign).fighter_keys, is_player=False)
    return run.types(f'"{fighter.name}" {run.either("flees", "surrenders")}')


def invent_an_npc(run):
    secret = run.maybe("!")
    return run.types(f"{secret}new npc {run.fresh('Extra')}x", unseen_by=EVERY_SEAT if secret else ())


def invent_a_scene(run):
    return run.types(f"new scene {run.fresh('Alley ')}")


def invent_gear(run):
    made = run.either(f"draw {run.fresh('Fork')} 4d10", f"wears {run.fresh('Apron')} 1")
    return run.types(f'"{run.who(is_player=False).name}" {made}', unseen_by=EVERY_SEAT)


def show_a_picture(run):
    picture = picture_in(run.campaign, run.either("teal", "olive"))
    run.stored = everything_stored()
    return run.posts("show_on_tv", subject=picture.key, unseen_by=SEATED)


def dismiss_the_picture(run):
    return run.types("tv off", unseen_by=SEATED)


def gain_money(run):
    gainer = run.who()
    return run.types(f'"{gainer.name}" +30 ducats', unseen_by=set(EVERY_SEAT) - {gainer.name})


def give_money(run):
    giver = run.one(Line.objects.filter(character__campaign=run.campaign, name="Ducats")).character
    return run.types(f'{run.maybe("!")}"{giver.name}" gives 20 ducats to "{run.who().name}"')


def trade(run):
    who = run.one(Line.objects.filter(character__campaign=run.campaign, name="Ducats")).character.name
    return run.types(f'"{who}" {run.either("buys", "sells")} twine for 3 ducats', set(EVERY_SEAT) - {who})


def hand_money_over(run):
    line = run.one(Line.objects.filter(character__campaign=run.campaign, character__name__in=SEATED, name="Ducats"))
    return run.taps(line.character.name, "seat_give", line.key, receiver=run.who(is_player=True).key, amount=2)


def take_an_npc_along(run):
    return run.types(f'"{run.who(is_player=False).name}" {run.either("follows", "stays")}')


def jot_a_note(run):
    return run.types(f'"{run.who().name}" note {run.fresh("Fence")}', unseen_by=EVERY_SEAT)
