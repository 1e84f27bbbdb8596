"""What players do on their phones, and the GM's answers."""

from campaign.models import Knowledge
from campaign.refusal import Refusal
from rolls.models import Request, Task
from rolls.play.table import Table
from rolls.requests.player_dice import HandedRoll
from rolls.rules.growth import next_dots
from tests.campaign.forms import filled_in
from tests.random_play.cast import SEATED, NothingThere
from tests.random_play.run import EVERY_SEAT


def _request(run, **like):
    return run.one(Request.objects.filter(campaign=run.campaign, **{"status__in": Request.OPEN} | like))


def _but(name):
    return set(EVERY_SEAT) - {name}


def _asks(run, name, **asked):
    marks = {"willpower": run.maybe("on", 0.15), "private": run.maybe("on")}
    return run.taps(name, "seat_ask", unseen_by=_but(name), **marks, **asked)


def _dot(run, who):
    table = Table(run.campaign)
    dot = run.one(sorted(next_dots(table.game, table.state([who.key]).actor(who.key)), key=lambda dot: dot.price)[:5])
    return {"trait": dot.trait.key, "rating": dot.rating, "price": dot.price}


def ask_to_roll(run):
    traits = {f"trait_{slot}": trait.key for slot, trait in enumerate(run.traits())}
    tasks = Task.objects.filter(campaign=run.campaign, put_away=False)
    into = run.maybe(run.one(tasks).key) if tasks else ""
    return _asks(run, run.one(SEATED), into=into, **run.either(traits, traits, {"mode": "magic"}))


def ask_in_words(run):
    return _asks(run, run.one(SEATED), reason=run.fresh("I listen "))


def ask_to_fight(run):
    return _asks(run, run.one(SEATED), mode=run.either("attack", "attack", "parry"), target=run.who().key)


def ask_to_cast(run):
    spell = run.spell(character__name__in=SEATED)
    return _asks(run, spell.character.name, saved=spell.key, aim=run.who().key)


def ask_for_a_dot(run):
    who = run.who(name__in=SEATED)
    return run.taps(who.name, "seat_experience", unseen_by=_but(who.name), **_dot(run, who))


def buy_a_dot(run):
    who = run.who(is_player=True)
    return run.posts("experience", who.key, **_dot(run, who) | {"price": run.either(0, 1)})


def withdraw(run):
    request = _request(run, character__name__in=SEATED, status__in=Request.Status.values, players__gt="")
    return run.taps(request.character.name, "seat_withdraw", request.key)


def answer(run):
    request, private = _request(run), run.maybe("on")
    unseen_by = _but(request.character.name) if private and request.is_asked else ()
    route, said = run.either("answer_request", "reply_request"), {"granted": run.maybe("on", 0.5), "private": private}
    return run.posts(route, request.key, unseen_by=unseen_by, reason=run.maybe("Perhaps", 0.7), **said)


def ask_and_be_answered(run):
    ask_in_words(run)
    return run.posts("reply_request", _request(run, kind="words").key, reason="Perhaps")


def roll_a_request(run):
    request = _request(run)
    if request.is_dot:
        return run.posts("approve_dot", request.key, price=run.either(0, 2))
    said = {"secret": run.maybe("on", 0.2), "reason": run.maybe("Go on"), "private": run.maybe("on")}
    return run.posts(run.either("roll_request", "hand_back"), request.key, **said)


def hand_out_a_roll(run):
    return run.types(f"{run.either('ann', 'ben', 'ann,ben')} {run.sum()}{run.maybe(f' vs {run.name()}')} ask")


def roll_own_dice(run):
    request = _request(run, status=Request.Status.HANDED)
    try:
        awaited = HandedRoll(Table(run.campaign), request).awaited
    except Refusal:
        raise NothingThere from None
    who = run.who(name__in=SEATED, key__in=list(awaited))
    return run.taps(who.name, "seat_roll", request.key, part=awaited[who.key].part)


def spend_a_point(run):
    return run.taps(run.one(SEATED), "seat_gauge", gauge=run.trait("gauge").key, points=run.either(-1, 1))


def share_a_clue(run):
    known = run.one(Knowledge.objects.filter(campaign=run.campaign, knower__name__in=SEATED))
    return run.taps(known.knower.name, "seat_share", known.clue.key)


def count_a_line(run):
    line = run.line(character__name__in=SEATED)
    return run.taps(line.character.name, "seat_count_line", line.key, amount=1, takes=run.maybe("on", 0.5))


def adjust_a_request(run):
    """In the GM's panel, which is then sent as it was drawn."""
    panel = run.client.get(run.url("panel"), {"adjust": _request(run).key, "secret": run.maybe("on")})
    return run.posts("roll", **filled_in(panel.text) | run.maybe({"hand_over": "on", "shown": ""}))


def edit_own_sheet(run):
    name = run.one(SEATED)
    if (editor := run.phones[name].get("seat_sheet")).status_code != 200:
        raise NothingThere
    change = run.either({"description": run.fresh("Tall ")}, {f"value.{run.trait('skill').key}": run.either(0, 4)})
    return run.taps(name, "seat_sheet", **filled_in(editor.text) | change)
