"""Playing by post. Each move sets that pace first, which the others then play under."""

from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.play.table import Table
from rolls.post.waiting import awaited
from tests.random_play.cast import SEATED
from tests.random_play.run import EVERY_SEAT


def _by_post(run):
    run.calls(change_settings, {"pace": "post"})


def write_a_post(run):
    _by_post(run)
    name, private = run.one(SEATED), run.maybe("on")
    said = {
        "reason": f"{run.fresh('I *knock* ')} {run.link()}",
        "trait_0": run.maybe(run.trait("skill").key, 0.5),
        "private": private,
    }
    unseen_by = set(EVERY_SEAT) - {name} if private else ()
    return run.taps(name, "seat_post", unseen_by=unseen_by, out_of_character=run.maybe("on"), **said)


def write_to_another_hero(run):
    _by_post(run)
    name = run.one(SEATED)
    to = run.one(run.campaign.characters.filter(is_player=True).exclude(name=name))
    said = {"reason": f"{run.fresh('At midnight ')} {run.link()}", "trait_0": run.maybe(run.trait("skill").key)}
    return run.taps(name, "seat_post", unseen_by=set(EVERY_SEAT) - {name, to.name}, private=f"@{to.key}", **said)


def narrate(run):
    _by_post(run)
    return run.posts("narrate", text=run.lore(), voice=run.maybe(run.who().key))


def leave_orders(run):
    _by_post(run)
    orders = {"orders": "on", "reason": run.fresh("I duck "), "private": run.maybe("on")}
    return run.taps(run.one(SEATED), "seat_post", **orders)


def play_orders(run):
    return run.posts("play_orders", run.one(Request.objects.filter(campaign=run.campaign, is_orders=True)).key)


def remind(run):
    narrate(run)
    waited_on = [each.who.key for each in awaited(Table(run.campaign)) if each.who]
    if not waited_on:
        run.types("next")  # In a fight, it may be a foe's turn.
    return run.posts("remind", run.one(waited_on))


def mark_away(run):
    who = run.who(is_player=True)
    return run.posts("mark_back" if who.away else "mark_away", who.key)
