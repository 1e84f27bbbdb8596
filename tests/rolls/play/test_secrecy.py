"""A player receives the same bytes with and without a secret."""

import re

import pytest
from django.db import transaction

from campaign.journal.reveals import reveal
from campaign.journal.undo import Blocked, undo
from rolls.cast.services import flip
from rolls.combat import services as fights
from rolls.combat import summary as fight_summary
from rolls.play.acts import perform
from rolls.rules.adjustments import GiveCondition
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.plans import Recruit, Side
from tests.campaign.forms import filled_in
from tests.rolls.commands.box import run
from tests.rolls.play.script import FACES, STEADY, Scene, roll
from tests.seated import Phone, amend
from tests.tables import by_gm, named


@pytest.fixture(params=["empty_d10", "empty_d20"])
def scene(request, db):
    scene = Scene(request.getfixturevalue(request.param))
    scene.add(Ann=4, Ben=2, Orc=1, Ghost=3)
    amend(scene["Orc"], is_player=False)
    amend(scene["Ghost"], is_player=False, hidden=True)
    return scene


@pytest.fixture
def ann(scene):
    return Phone(scene.campaign, "Ann")


def act(scene, *names, **options):
    system = scene.campaign.system
    sides = [Side(name, (STEADY[system][0],)) for name in names]
    return roll(scene.campaign, " ".join([FACES[system]["good"]] * len(names)), *sides, **options)


def start(scene, *names):
    return fights.start(scene.gm, [Recruit(name) for name in names])


def seen_in(phone, story):
    """What the phone receives after a story that is then taken back. Entries' random keys are blanked."""
    with transaction.atomic():
        story()
        received = phone.everything()
        for key in phone.seat.campaign.entries.values_list("key", flat=True):
            received = received.replace(key, "KEY")
        transaction.set_rollback(True)
    return received


def test_secrets_change_no_byte_and_send_nothing(scene, ann):
    start(scene, "Ann", "Ben", "Orc")
    phones = [ann, Phone(scene.campaign)]
    before = [(phone.everything(), phone.news())[0] for phone in phones]
    for secret in (
        lambda: act(scene, "Ann", "Ben", secret=True),
        lambda: scene.undo(act(scene, "Ann", secret=True)),
        lambda: act(scene, "Ghost"),
        lambda: act(scene, "Ann", "Ghost", opposed=True),
        lambda: scene.join("Ghost"),
        lambda: scene.join("Orc", copies=2, hidden=True),
        lambda: scene.wound("Ghost", 3),
        lambda: perform(scene.gm, GiveCondition(("Ghost",), "Dazed", -1, 2)),
        lambda: scene.leave("Ghost"),
        lambda: reveal(scene.gm, act(scene, "Ben", secret=True).key, "Ben"),
    ):
        secret()
        assert [phone.news() for phone in phones] == ["", ""]
    assert [phone.everything() for phone in phones] == before
    assert not re.search("Ghost|Orc A", before[0] + before[1])
    act(scene, "Ann")
    assert all("data-entry" in phone.news() for phone in phones)


def test_many_secrets_push_nothing_out_of_the_journal(scene, ann):
    act(scene, "Ann")
    before, secret = ann.everything(), act(scene, "Ben", secret=True)
    for _ in range(61):
        reveal(scene.gm, secret.key, "Ben")
    assert ann.everything() == before


@pytest.mark.parametrize("speed", [5, 3, 2, 0], ids=["first", "between", "beside Ben", "last"])
def test_a_fight_looks_the_same_with_a_hidden_foe_in_it(scene, ann, speed):
    scene.set_speed("Ghost", speed)

    def story(passes, *lurking, ends=False):
        start(scene, "Ann", "Ben", *lurking)
        perform(scene.gm, GiveCondition(("Ann", "Ben", *lurking), "Slowed", -1, 3))
        perform(scene.gm, GiveCondition(("Ann", "Ben"), "Dazzled", -1, 1))
        for name in passes:
            if name not in scene.now.acting:
                scene.next()
            perform(scene.gm, TakeTurn((name,), "pass"))
        if ends:
            fight_summary.end(scene.gm)

    for passes, ends in ((["Ann"], False), (["Ann", "Ben"], False), (["Ann", "Ben"], True)):
        with_it = seen_in(ann, lambda: story(passes, "Ghost", ends=ends))  # noqa: B023
        assert with_it == seen_in(ann, lambda: story(passes, ends=ends))  # noqa: B023


def test_a_fight_among_the_hidden_leaves_no_trace(scene, ann):
    before = ann.everything()
    start(scene, "Ghost")
    assert ann.everything() == before
    fight_summary.end(scene.gm)
    assert ann.everything() == before


@pytest.mark.both_databases
def test_a_party_roll_leaves_the_hidden_out(scene, ann):
    assert seen_in(ann, lambda: act(scene, "Ann", "Ghost")) == seen_in(ann, lambda: act(scene, "Ann"))


def test_copies_are_numbered_as_they_are_revealed(scene, ann):
    start(scene, "Ann")
    scene.join("Orc", copies=3, hidden=True)
    flip(scene.gm, [scene["Orc C"].key], "hidden", False)
    assert set(re.findall(r'data-fighter="(Orc[^"]*)', ann.get().text)) == {"Orc 1"}


def test_only_an_open_attack_reveals_the_attacker(scene, ann):
    scene.set_speed("Ghost", 0)
    scene.rate("Ghost", *STEADY[scene.campaign.system])
    start(scene, "Ann", "Ghost")
    blow = scene.attack("Ghost", "Ann", "3", secret=True)
    reveal(scene.gm, blow.key)
    assert "Ghost" not in ann.everything()
    assert 'data-vitality="9"' in ann.get().text
    scene.attack("Ghost", "Ann", "3")
    assert 'data-fighter="Ghost"' in ann.get().text


@pytest.mark.parametrize("line", ["vesper > bob", "vesper magic > bob 1d4"])
@pytest.mark.parametrize("stand", [{"hidden": True, "in_scene": True}, {"hidden": False, "in_scene": False}])
def test_the_secret_switch_keeps_an_unseen_attacker_off_stage(d10, gm_client, line, stand):
    amend(named(d10, "Vesper"), **stand)
    bob = Phone(d10, "Bob")
    gm_client.post(f"{d10.get_absolute_url()}command/", {"command": line, "secret": "on"})
    assert d10.entries.latest("pk").is_secret
    assert "Vesper" not in bob.everything() + Phone(d10).everything()


def test_an_npc_shows_neither_traits_nor_armour_nor_vitality(scene, ann):
    def story(vitality, protection, physique):
        amend(scene["Orc"], vitality=vitality, max_vitality=vitality)
        scene.give("Orc", scene.gear("mail", kind="armour", protection=protection))
        scene.set_speed("Orc", physique)
        start(scene, "Ann", "Orc")
        scene.attack("Ann", "Orc", "9")
        scene.attack("Orc", "Ann", "2")
        act(scene, "Orc")
        fight_summary.end(scene.gm)

    seen = seen_in(ann, lambda: story(400, 1, 1))
    assert seen == seen_in(ann, lambda: story(500, 3, 2))
    assert 'data-kind="attack"' in seen
    flip(scene.gm, ["Orc"], "shows_vitality", True)
    assert 'data-character="Orc" data-vitality="12"' in ann.get().text


def test_a_secret_is_revealed_to_one_then_to_all_then_undone(scene, ann):
    phones = [ann, Phone(scene.campaign, "Ben"), Phone(scene.campaign)]
    secret = act(scene, "Ann", secret=True, reason="a trapdoor")
    to_ann = reveal(scene.gm, secret.key, "Ann")
    assert ["a trapdoor" in phone.news() for phone in phones] == [True, False, False]
    to_all = reveal(scene.gm, secret.key)
    assert all("a trapdoor" in phone.news() for phone in phones)
    with pytest.raises(Blocked):
        scene.undo(secret)
    undo(scene.gm, secret.key, frozenset({to_ann.key, to_all.key}))
    assert all("undone" in phone.news() for phone in phones)
    assert all(secret.key not in phone.everything() for phone in phones)


def test_refusals_do_not_tell_the_hidden_from_the_absent(scene, ann):
    start(scene, "Ann", "Ghost")
    hidden, absent = (ann.post("seat_ask", mode="attack", target=key) for key in ("Ghost", "Nobody"))
    assert (hidden.status_code, hidden.text) == (422, absent.text)


def test_a_player_cannot_find_a_hidden_name_by_trying_it_on(scene, ann):
    flip(scene.gm, ["Ann"], "open_to_player", True)
    form = filled_in(ann.get("seat_sheet").text)

    def answer(name):
        with transaction.atomic():
            status = ann.post("seat_sheet", **form | {"name": name}).status_code
            transaction.set_rollback(True)
        return status

    assert answer("Ghost") == answer("Nobody")
    assert (answer("Ghost"), answer("Ben")) == (302, 422)


def test_the_public_summary_adds_up_only_what_the_table_was_told(scene, ann):
    def taken():
        with transaction.atomic():
            end = fight_summary.end(scene.gm)
            transaction.set_rollback(True)
        return [facts.summary[0].taken for facts in (end.for_gm, end.for_players)]

    start(scene, "Ann", "Orc", "Ghost")
    scene.attack("Orc", "Ann", "2")
    secret = scene.attack("Ghost", "Ann", "3", secret=True)
    reveal(scene.gm, secret.key, "Ben")
    assert taken() == [5, 2]
    for _ in range(2):
        reveal(scene.gm, secret.key)
    assert taken() == [5, 5]


@pytest.mark.parametrize("speed", [2, 4], ids=["beside Ben", "beside Ann"])
def test_a_condition_that_players_saw_expire_modifies_no_roll(scene, ann, speed):
    scene.set_speed("Ghost", speed)
    start(scene, "Ann", "Ben", "Ghost")
    perform(scene.gm, GiveCondition(("Ann", "Ben"), "Dazzled", -1, 1))
    name = "Ann" if speed == 4 else "Ben"
    while name not in scene.now.acting:
        scene.next()
    perform(scene.gm, TakeTurn((name,), "pass"))
    assert scene.now.acting == ["Ghost"]
    assert act(scene, name).for_gm.sides[0].conditions == ()

    perform(scene.gm, GiveCondition((name,), "Slowed", -1, 2))
    flip(scene.gm, ["Ghost"], "hidden", False)
    scene.next()
    assert list(scene[name].conditions.values_list("name", "rounds")) == [("Slowed", 2)]


def test_a_mob_looks_the_same_with_hidden_members(scene, ann):
    def story(hidden):
        start(scene, "Ann", "Ben")
        scene.join("Orc", copies=3)
        if hidden:
            scene.join("Orc", copies=2, hidden=True)
            scene.wound(scene["Orc A"].key, 5)
        faces = FACES[scene.campaign.system]
        run(scene.campaign, f"ann > orcs = {faces['good']} 2", "ben wait", "orcs -1", "orcs is wet -1 1r")
        attack = {"d10": "7", "d20": "1"}[scene.campaign.system]
        run(scene.campaign, f"orcs > ann,ben = {' / '.join([attack + ' 1'] * 3)}")
        keys.extend(scene.campaign.characters.exclude(copy_of=None).values_list("key", flat=True))

    keys = []
    seen = [re.sub("|".join(keys), "COPY", page) for page in [seen_in(ann, lambda: story(n)) for n in (0, 1)]]  # noqa: B023
    assert seen[0] == seen[1]
    assert "Orcs ×3" in seen[0]


@pytest.mark.parametrize("line", ["sbire -1", "sbire -1d6+9 = 3", "sbire is dazed"])
def test_what_befalls_someone_off_stage_is_a_secret_that_can_be_revealed(d10, line):
    amend(named(d10, "Sbire"), in_scene=False)
    entry = run(d10, line)
    assert entry.is_secret
    reveal(by_gm(d10), entry.key)
    journal = Phone(d10).get("seat_journal").text
    assert ("Someone" in journal, "Sbire" in journal) == (True, False)
