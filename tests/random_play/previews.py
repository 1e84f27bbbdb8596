"""What a line did, read from the rows that changed, is what its preview named."""

from campaign.models import Character, Knowledge, Rating
from rolls.models import Request
from rolls.rules.events import Sum


def check_preview(shown, entries, changes, stored):
    """`shown` is the context that the preview was drawn from."""
    keys = {pk: row["key"] for pk, row in stored[Character].items()}

    def rows(model):
        return [(old, new) for each, old, new in changes if each is model and old and new]

    def became(test):
        return {new["key"] for old, new in rows(Character) if test(new) and not test(old)}

    if swap := shown.get("swap"):
        assert became(lambda row: row["in_scene"]) == _keys(swap.coming), "the preview named other arrivals"
        assert became(lambda row: not row["in_scene"]) == _keys(swap.leaving), "the preview named other departures"
    if shown["verb"] == "clue":
        learners = {keys.get(new["knower_id"]) for model, _, new in changes if model is Knowledge}
        assert learners == (_keys(shown["receivers"]) or {None}), "the preview named other receivers"
    if not (preview := shown.get("preview")) or shown.get("tag"):
        return

    def noticed(what):
        return _keys(notice.who for notice in preview.notices if notice.what == what)

    appeared = became(lambda row: not row["hidden"]) | became(lambda row: row["in_scene"])
    assert appeared == noticed("appears"), "the preview did not say who appears"
    hurt_or_healed = {new["key"] for old, new in rows(Character) if old["vitality"] != new["vitality"]}
    assert hurt_or_healed <= set(preview.plan.characters), "the preview left out a wound or a cure"
    assert became(lambda row: row["vitality"] == 0) <= set(preview.ready.at_risk), "the preview left out a risk"

    moved = {(keys[new["character_id"]], old["current"], new["current"]) for old, new in rows(Rating)}
    named = {(each.move.who.key, each.move.before, each.move.after) for each in preview.gauge_moves}
    dice_decide = preview.ready.has_stakes or shown["verb"] == "backlash"
    assert dice_decide or moved <= named, "the preview left out a cost"

    closed = {keys[new["character_id"]] for old, new in rows(Request) if old["status"] != new["status"]}
    assert _keys(preview.answers) <= closed <= _keys(preview.answers + preview.lapses), "the preview missed a request"

    for entry in entries:
        assert not (preview.is_secret and entry.audience != "gm"), "the preview promised a secret"
        assert preview.is_secret or not entry.is_secret, "the preview did not say that it is secret"
        if entry.kind == "roll":
            foreseen = [attempt.sum for attempt in preview.ready.attempts]
            assert _sums(entry.for_gm.sides) == _sums(foreseen), "the preview showed other dice"


def _sums(sides):
    """By key: a hidden copy takes a new name as it appears."""
    return {side.who.key: side.model_dump(include=Sum.model_fields.keys() - {"who"}) for side in sides}


def _keys(people):
    return {who.key for who in people}
