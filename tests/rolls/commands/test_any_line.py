"""Whatever is typed either does what its preview said, or is refused and changes nothing."""

from html import unescape

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaign.stored import Who
from rolls.rules.events import Rolled, Sum
from tests.rolls.commands.box import reading, run, save
from tests.rolls.play.script import state_of

WHO = ["bob", "maelle", "all", "sbire1", "sbire", "bob,idriss", "vesper", '"mère cot"', "m", "5d", "2d6-1", "fight", ""]
WHAT = [
    *("dex+ath", "per+vig", "volonte", "magic", "magic > sbire1 2d6", "for vs sbire2", "> sbire1", "> bob parry"),
    *("-5", "+3", "-2d6", "volonte -1", "is dazed -1 2r", "not dazed", "pass", "brief", "draw bare", "leave", "hide"),
    *("magic forces2 vulgar q1", "magic forces témoins", "magic spark > sbire1", "magic > bob +1d6 per success"),
    *("magic > sbire2 is dazed -1", "magic into ritual", "dex+ath vers rit", "backlash"),
]
MORE = ["", "", "", "", "@7", "*2", "+1", "wp", "ko", "ask", "= 3 9 5 7 5 6", "# <b>why</b>", "vs", "-", "0" * 400]
MORE += ["q1", "spec", "into ritual", "5r"]
WHOLE = ["next", "undo", "end", "join 2x sbire", "note hello", "chapter One", "d100", "4d @9"]
WHOLE += ["task old lock *4 2r", "tâche", "continue", "close ritual"]
LINES = st.one_of(
    st.tuples(*map(st.sampled_from, (["", "", "!"], WHO, WHAT, MORE))).map(" ".join),
    st.tuples(*map(st.sampled_from, (["", "!"], WHOLE, MORE))).map(" ".join),
    st.lists(st.sampled_from(WHO + WHAT + MORE + WHOLE) | st.text(max_size=3), max_size=6).map("".join),
    st.text(max_size=500),
).map(lambda line: line[:500].replace("\0", ""))  # No address may hold a null character, so it has no preview.
KINDS = {"wound": "vitality", "heal": "vitality", "lift": "condition", "hide": "scene", "show": "scene"}
KINDS |= {"next": "turn"} | dict.fromkeys(("leave", "join", "end"), "fight")
KINDS["put-away"] = "task"
on_one_campaign = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def fighting(d10):
    run(d10, "fight all,2x sbire", "bob -4")
    run(d10, "task ritual *30", "5d into ritual = 6 6 2 2 2", "maelle paradox +5", "maelle quintessence +1")
    save(d10, "Maëlle", name="Spark", spheres={"forces": 2}, manner="vulgar", effect="wound", dice="1d6")
    return d10


def assert_done_as_said(reading, entry):
    verb, facts = reading["verb"], entry.for_gm
    if "preview" not in reading or verb == "end":
        assert entry.kind == KINDS.get(verb, verb)
        return
    preview = reading["preview"]
    assert entry.is_secret == (preview.is_secret and entry.told is not None)
    assert list(facts.overruled) == preview.overruled
    foreseen = {need.attempt.sum for need in preview.ready.needs({}) if need.attempt}
    assert {Sum(**{name: getattr(side, name) for name in Sum.model_fields}) for side in facts.find(Rolled)} == foreseen
    if verb not in ("roll", "dice", "next"):
        assert entry.kind == KINDS.get(verb, verb)
        assert {who.key for who in facts.find(Who)} >= {who.key for who in reading["people"]} - left_out(preview)
    if verb in ("wound", "heal", "dice") and preview.ready.notation.dice:
        assert facts.throw.notation == str(preview.ready.notation)
    for name in ("points", "modifier", "rounds"):
        if hasattr(preview.plan, name):
            assert getattr(facts, name) == getattr(preview.plan, name)


def left_out(preview):
    return {notice.who.key for notice in preview.notices if notice.what == "unmoved"}


@on_one_campaign
@given(LINES)
def test_a_line_does_what_its_preview_said_or_nothing(fighting, gm_client, line):
    address, entries = f"{fighting.get_absolute_url()}command/", fighting.entries.order_by("-pk")
    before = state_of(fighting), entries.first()
    with transaction.atomic():
        preview = gm_client.get(f"{address}preview/", {"command": line.replace("\0", "")}).context
        sent = gm_client.post(address, {"command": line, "shown": preview.get("shown", "")})
        if sent.status_code == 422:
            assert (state_of(fighting), entries.first()) == before
            assert sent.context["message"]
            assert preview["problem"] in unescape(sent.text)
        elif entries.first() != before[1]:
            assert entries[1] == before[1]
            assert_done_as_said(preview, entries.first())
            assert entries.first().audience != "all" or not preview["line"].secret
        else:
            assert (sent.status_code, preview["verb"], state_of(fighting)) == (204, "hide", before[0])
        transaction.set_rollback(True)


@st.composite
def retyped(draw, line):
    """As another keyboard, or another hand, would have it."""
    forms = {
        " ": [" ", "  ", "\u00a0", "\u202f", "\t"],
        "-": "-−–",
        "e": ["e", "é", "E", "È", "e\u0301"],
        "+": ["+", " + "],
    }
    text = "".join(draw(st.sampled_from(forms.get(letter, [letter, letter.upper()]))) for letter in line)
    opening, closing = draw(st.sampled_from(['""', "“”", "‘’", ("«\u00a0", "\u00a0»")]))
    return text.replace("[", opening).replace("]", closing)


@on_one_campaign
@given(retyped("[mere cot],maelle dexterite+athletisme @7 -1 vs bob force"))
def test_accents_capitals_spaces_minus_signs_and_quotes_change_nothing(d10, line):
    plain = reading(d10, '"mere cot",maelle dex+ath @7 -1 vs bob for')
    assert reading(d10, line).about["preview"].plan == plain.about["preview"].plan


@pytest.mark.parametrize("faces", ["3;9;5", "3,9,5", "3 9 5", " 3, 9 ;\u00a05 "])
def test_typed_dice_may_be_parted_any_way(d10, faces):
    assert [die["face"] for die in run(d10, f"maelle magic={faces}").facts["sides"][0]["dice"]] == [3, 9, 5]
