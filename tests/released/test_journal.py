"""Old entries give the GM and the seats the facts that they gave in the release, in whatever words."""

import re

import pytest
from django.utils import translation

from campaign.journal.reveals import reveal
from campaign.models.facts import Group, kinds_in
from tests.released.games import TV, assert_same_table, command, opened_from
from tests.tables import by_gm

# By the label under which the releases' searches were recorded.
GROUPS = {
    "Rolls": Group.ROLLS,
    "Attacks": Group.ATTACKS,
    "Fights and turns": Group.FIGHTS,
    "Wounds, conditions and gauges": Group.WOUNDS,
    "Notes": Group.NOTES,
    "Answers to requests": Group.ANSWERS,
    "Revealed secrets": Group.REVEALS,
}


def texts_in(stored):
    """The names and the typed words among stored facts. Keys and codes are lower-case, with no space."""
    if isinstance(stored, str):
        return set() if re.fullmatch(r"[a-z0-9_.:-]*", stored) else {" ".join(stored.split())}
    inside = stored.values() if isinstance(stored, dict) else stored if isinstance(stored, list) else ()
    return set().union(*map(texts_in, inside))


def figures_in(text):
    return set(re.findall(r"\d+", text))


def assert_tells_the_same(game, name, language, *, newer=0):
    """Every figure, name, typed word and outcome that the reader had is still given, and a seat learns of nobody."""
    with translation.override(language):
        drawn = game.drawn(name)[newer:]
    for (entry, node), read in zip(drawn, game.seen["journal"][name][language], strict=True):
        # A seat is no longer told what was taken back.
        old, outcome, score = read if name == "gm" or entry.stands else ("", None, None)
        then, now = (" ".join(text.split()) for text in (old, node.text(separator=" ")))
        texts = texts_in(entry.facts)
        assert (node.attributes.get("data-outcome"), node.attributes.get("data-score")) == (outcome, score), then
        assert figures_in(then) <= figures_in(now), (then, now)
        # The stars in a scene's text now make it bold.
        assert not {text for text in texts if text in then and text.replace("**", "") not in now.replace("**", "")}, now
        if name != "gm":
            assert not {who for who in game.seen["keys"] if who in now and who not in then}, (then, now)


@opened_from("database d10", "database d20", "file d10", "file d20", "backup d20")
def test_every_entry_tells_what_it_told(game):
    for name in ("gm", game.hero):
        for language in ("en", "fr"):
            assert_tells_the_same(game, name, language)
    game.assert_state_is(game.seen["state"])


@opened_from("database d10")
def test_what_was_told_to_one_seat_stays_with_it(game):
    for name in (game.mage, TV):
        assert_tells_the_same(game, name, "fr")
        assert_same_table(game.phone(name), game.seen["tables"][name])
    assert_same_table(game.phone(game.hero), game.seen["tables"][game.hero])
    assert game.found(game.mage) == [entry.key for entry in game.entries(game.mage)]


@opened_from("database d10", "file d20")
def test_searches_and_filters_find_what_they_found(game):
    asked_as = {"q": str, "kind": lambda label: ",".join(kinds_in(GROUPS[label])), "character": game.seen["keys"].get}
    for name, filters in game.seen["found"].items():
        entries = game.entries(name)
        reading = dict(zip((entry.key for entry in entries), game.seen["journal"][name]["en"], strict=True))
        taken_back = [reading[entry.key] for entry in entries if name != "gm" and not entry.stands]
        for field, found in filters.items():
            for label, then in found.items():
                now = [reading[key] for key in game.found(name, **{field: asked_as[field](label)})]
                # The releases also found the middle of a word.
                kept = [each for each in then if each not in taken_back and (label != "power" or "Power" in each[0])]
                assert now == kept, (name, label)


@opened_from("database d20")
def test_a_chapter_is_read_and_copied(game):
    keys = [entry.key for entry in game.entries()]
    first, following = (
        game.campaign.entries.get(kind="chapter", facts__name=name).key for name in ("Secrets", "Sheets")
    )
    assert game.found("gm", chapter=first) == keys[keys.index(following) + 1 : keys.index(first) + 1]
    for secrets in ("", "on"):
        text = game.gm.fetch(game.url("journal_copy"), chapter=first, secrets=secrets).text
        assert "for all" in text
        assert ("traitor" in text) == bool(secrets)


@opened_from("database d10")
def test_an_old_secret_is_revealed(game):
    reveal(by_gm(game.campaign), game.entry_with("never told").key, game.seen["keys"][game.hero])
    assert game.found(game.hero, q="never told") == [game.newest().key]
    assert not game.found(game.mage, q="never told")


@pytest.mark.both_databases
def test_todays_export_of_old_and_new_entries_imports(game, tmp_path):
    game.gm.type(f"{game.mage} magic")
    command("export_campaign", f"Frozen {game.system}", tmp_path / "again.json")
    again = game.imported(tmp_path / "again.json")
    assert (again.newest().facts, again.newest().told) == (game.newest().facts, game.newest().told)
    for name in ("gm", game.hero):
        assert_tells_the_same(again, name, "en", newer=1)
    again.assert_state_is(game.seen["state"])
