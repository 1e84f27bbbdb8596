"""What the GM types during play."""

from rolls.combat import prepared as prepared_fights
from rolls.commands import lookup
from rolls.commands.line import cut
from rolls.models import Fight, Task
from rolls.play.table import Table
from rolls.rules.plans import Recruit
from rolls.tasks import services as tasks
from tests.campaign.forms import filled_in
from tests.random_play.run import EVERY_SEAT


def _anyhow(run, line):
    return run.types(run.maybe("!", 0.2) + line + run.maybe(" # why"))


def _in_a_fight(run):
    """Most often. A move that needs a fight is also tried without one."""
    if not Table(run.campaign).fight and run.maybe(odds=0.9):
        start_fight(run)


def _actor(run, **like):
    """Most often one whose turn it is."""
    acting = run.campaign.characters.filter(key__in=Table(run.campaign).now.acting, **like)
    return run.one(acting) if acting and run.maybe(odds=0.8) else run.who(**like)


def _target(run):
    return run.either(run.name(), run.name(), run.name(is_player=True), "orcs", f"{run.name()},{run.name()}")


def _condition(run):
    return f"is {run.either('dazed', 'warded')} " + run.either("-1 1r", "+1 2r", "-2 against fight", "-1 rest", "-1")


def _task(run, **like):
    return run.one(Task.objects.filter(campaign=run.campaign, put_away=False, **like))


def _options(run):
    return run.maybe(" +1") + run.maybe(" wp", 0.2) + run.maybe(" ask", 0.2)


def _unless_seen(character):
    return EVERY_SEAT if character.hidden else ()


def roll(run):
    return _anyhow(run, f"{run.names()} {run.sum()}{run.maybe(f' vs {run.name()}')}{_options(run)}")


def secret_roll(run):
    if run.maybe():
        return run.types(f"{run.name()} {run.sum()} vs {run.name(hidden=True)}", EVERY_SEAT)
    return run.types(f"!{run.names()} {run.sum()}", EVERY_SEAT)


def free_roll(run):
    secret = run.maybe("!")
    return run.types(secret + run.either("2d6+1", "d% # luck"), EVERY_SEAT if secret else ())


def magic(run):
    spheres = run.maybe(f' "{run.trait("sphere").name_en}"', 0.5) if run.campaign.system == "d10" else ""
    effect = run.maybe(f" > {_target(run)} " + run.either("1d6", "+1d6", "1d4 per success", "20", _condition(run)), 0.7)
    manner = spheres and run.either("", " vulgar", " witnessed q1")
    return _anyhow(run, f'"{_actor(run, entelechie__gt=0).name}" magic{spheres}{manner}{effect}{_options(run)}')


def saved_spell(run):
    spell = run.spell()
    aim = f" > {_target(run)}" if spell.effect else ""
    return _anyhow(run, f'"{spell.character.name}" magic "{spell.name}"{aim}{_options(run)}')


def backlash(run):
    """It takes Paradox, which a run may never have brought."""
    caster = run.name(entelechie__gt=0)
    if step := _anyhow(run, f"{caster} backlash"):
        return step
    run.types(f"{caster} paradox +5")
    return _anyhow(run, f"{caster} backlash")


def attack(run):
    how = run.either("", "", " parry", " dodge", " ko", " ask") + run.maybe(" overrule")
    return _anyhow(run, f'"{_actor(run).name}" > {_target(run)}{how}')


def mob_attack(run):
    _in_a_fight(run)
    return _anyhow(run, run.either(f"orcs > {run.names()}{run.maybe(' overrule')}", f"{run.name()} > orcs sweep"))


def wound_or_heal(run):
    who = run.who()
    # A fighter whose name starts so wins over the sheet that it was copied from.
    who = lookup.character(cut(f'"{who.name}"'), Table(run.campaign))
    return run.types(f'"{who.name}" {run.either("-3", "-1d6", "-30", "+2", "+30", "+30")}', _unless_seen(who))


def heal_the_fallen(run):
    return _anyhow(run, f"{run.name(vitality=0)} +9")


def wound_many(run):
    return _anyhow(run, f"{run.either(run.names(), 'orcs')} {run.either('-2', '-1d6', '+3')}")


def condition(run):
    who = run.who()
    return run.types(f'"{who.name}" {run.either(_condition(run), _condition(run), "not dazed")}', _unless_seen(who))


def gauge(run):
    who = run.who()
    line = f'"{who.name}" "{run.trait("gauge").name_en}" {run.either("-1", "+1", "+3")}'
    return run.types(line, () if who.is_player else EVERY_SEAT)


def hide_or_show(run):
    who = run.who(is_player=False)
    return run.types(f'"{who.name}" {"show" if who.hidden else "hide"}')


def start_fight(run):
    foes = run.either(f"3x orc,{run.name(is_player=False)}", "2x orc,ghost", "2x orc,2x ghost")
    return run.types("fight" + run.maybe(f" all,{foes}", 0.85))


def join_or_leave(run):
    _in_a_fight(run)
    who = run.who()
    if run.maybe():
        return run.types(f'join 2x "{who.name}"', _unless_seen(who))
    fights = who.key in Table(run.campaign).fighter_keys
    return run.types(f'"{who.name}" leave' if fights else f'join "{who.name}"', _unless_seen(who))


def turn(run):
    _in_a_fight(run)
    who = _actor(run)
    return run.types(f'"{who.name}" {run.either("pass", "pass", "brief", "wait", "draw bare")}', _unless_seen(who))


def next_beat(run):
    _in_a_fight(run)
    return run.types("next")


def end_fight(run):
    _in_a_fight(run)
    return run.types("end")


def prepare_fight(run):
    recruits = [Recruit(run.who(is_player=False).key, run.either(0, 2), hidden=run.maybe())]
    scene = run.maybe(run.one(run.campaign.scenes).key)
    return run.calls(prepared_fights.prepare, run.fresh("Ambush"), recruits, scene=scene, unseen_by=EVERY_SEAT)


def use_prepared_fight(run):
    fight = run.one(Fight.objects.filter(campaign=run.campaign, status=Fight.Status.PREPARED))
    if run.maybe():
        return run.posts("discard_prepared", fight.key, unseen_by=EVERY_SEAT)
    return run.types(f"fight {fight.name}")


def open_task(run):
    secret = run.maybe("!", 0.5)
    return run.types(f"{secret}task {run.fresh('Rite')} *6{run.maybe(' 3r')}", EVERY_SEAT if secret else ())


def work_at_task(run):
    what = run.either(f"{run.names()} {run.sum()}", f"{run.name(entelechie__gt=0)} magic")
    return _anyhow(run, f"{what} into {_task(run).name}{_options(run)}")


def continue_or_close_task(run):
    task = _task(run)
    if run.maybe():
        return run.types(f"close {task.name}", EVERY_SEAT if task.secret else ())
    return run.types(f"continue {task.name}")


def roll_again(run):
    return run.posts("roll_again", run.entry(kind__in=("roll", "dice")).key)


def play_scene(run):
    scene = run.one(run.campaign.scenes)
    return run.posts("end_scene", scene.key) if scene.status == "playing" else run.types(f"scene {scene.title}")


def search(run):
    return _anyhow(run, run.either("search", f"{run.name(is_player=True)} search", f"{run.names()} search"))


def give_clue(run):
    clue, who = run.one(run.campaign.clues), run.who(is_player=True)
    if run.maybe():
        return run.types(f"clue {clue.title} > all")
    return run.types(f'clue {clue.title} > "{who.name}"', set(EVERY_SEAT) - {who.name})


def note(run):
    secret = run.maybe("!", 0.5)
    return run.types(f"{secret}note <b>Rain</b>", EVERY_SEAT if secret else ())


def chapter(run):
    return run.types(f"chapter {run.fresh('Night')}")


def tell(run):
    who, other = run.who(is_player=True).name, run.who(is_player=True).name
    return run.types(f'tell "{who}","{other}" You are followed', set(EVERY_SEAT) - {who, other})


def rest(run):
    """Fighters are refused, and a fight may last the whole run."""
    if step := _anyhow(run, run.either("rest 2", f"{run.names()} rest 1")):
        return step
    idle = {one.key for one in Table(run.campaign).cast if one.vitality} - Table(run.campaign).fighter_keys
    return _anyhow(run, f'"{run.who(key__in=idle).name}" rest 1')


def enter_in_a_stale_tab(run):
    return run.types_in_a_stale_tab()


def click_on_a_stale_page(run):
    return run.clicks_on_a_stale_page()


def edit_task(run):
    task = _task(run)
    changes = run.either({"secret": not task.secret}, {"total": run.either(1, 9)}, {"progress": run.either(0, 6)})
    return run.calls(tasks.edit, task.key, changes)


def roll_from_the_panel(run):
    asked = {f"trait_{slot}": trait.key for slot, trait in enumerate(run.traits())}
    asked |= {"who": _actor(run).key, "mode": run.either("action", "magic", "attack"), "target": run.who().key}
    panel = run.client.get(run.url("panel"), asked | run.maybe({"add_up": "on", "task_name": run.fresh("Toil")}))
    route = "pin" if asked["mode"] == "action" and run.maybe(odds=0.6) else "roll"
    return run.posts(route, **filled_in(panel.text))
