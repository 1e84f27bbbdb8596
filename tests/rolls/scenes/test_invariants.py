import pytest

from campaign import limits
from campaign.journal.invariants import Broken, problems_of
from campaign.journal.undo import Blocked, undo
from campaign.models import Clue, Knowledge, Role, Scene
from rolls.models import Fight
from tests.campaign.journal.edits import change, create, entry_of
from tests.pictures import picture_in
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases


def add(model, campaign, **values):
    row = model(campaign=campaign, title="A", **values)
    entry_of(campaign, row.save)
    return row


def test_no_link_leaves_its_campaign(empty_d10, empty_d20):
    home, away = empty_d10, empty_d20
    scene, clue, (bob, _) = add(Scene, home), add(Clue, home), create(home)
    far_scene, far_clue, (far_bob, _) = add(Scene, away), add(Clue, away), create(away)
    for row in (
        Scene(campaign=home, title="A", picture=picture_in(away)),
        Clue(campaign=home, title="A", picture=picture_in(away)),
        Clue(campaign=home, title="A", scene=far_scene),
        Clue(campaign=home, title="A", third_trait=away.traits.get(key="finesse")),
        Role(scene=scene, character=far_bob),
        Role(scene=far_scene, character=bob),
        Knowledge(campaign=home, clue=far_clue),
        Knowledge(campaign=home, clue=clue, knower=far_bob),
        Fight(campaign=home, scene=far_scene),
    ):
        with pytest.raises(Broken, match="another campaign"):
            entry_of(home, row.save)


def test_the_limits_and_the_one_playing_scene_hold_for_undo_too(empty_d10, monkeypatch):
    campaign = empty_d10
    for name, limit in {"SCENES": 2, "CLUES": 1, "HANDOUTS": 2}.items():
        monkeypatch.setattr(limits, name, limit)
    first, second = add(Scene, campaign, status="playing"), add(Scene, campaign)
    clues = [add(Clue, campaign, scene=scene) for scene in (first, second, None, None)]
    for attempt, cause in [
        (lambda: add(Scene, campaign), "at most 2 scenes"),
        (lambda: change(campaign, clues[1], scene=first), "at most 1 clues"),
        (lambda: add(Clue, campaign), "at most 2 clues outside"),
        (lambda: change(campaign, second, status="playing"), "Only one scene"),
    ]:
        with pytest.raises(Broken, match=cause):
            attempt()
    ending, start = change(campaign, first, status="played"), change(campaign, second, status="playing")
    with pytest.raises(Blocked) as blocked:
        undo(by_gm(campaign), ending.key)
    assert blocked.value.blockers == [start]
    assert problems_of(campaign) == []


def test_a_clue_is_rolled_with_distinct_traits_in_use(empty_d10):
    traits = {trait.key: trait for trait in empty_d10.traits.all()}
    eyes, skill, gauge = traits["perception"], traits["investigation"], traits["willpower"]
    add(Clue, empty_d10, first_trait=eyes, second_trait=skill)
    for attempt, cause in [
        (lambda: add(Clue, empty_d10, first_trait=eyes, third_trait=eyes), "different traits"),
        (lambda: add(Clue, empty_d10, first_trait=eyes, second_trait=gauge), "an attribute or a skill"),
        (lambda: change(empty_d10, skill, retired=True), "The clue “A” uses this trait"),
    ]:
        with pytest.raises(Broken, match=cause):
            attempt()
