"""Suggestions, the hint and the examples."""

import re
from html import unescape

import pytest
from django.db import transaction

from campaign.sheets.services import create_sheet
from tests.rolls.commands.box import preview, run
from tests.rolls.play.script import refused
from tests.tables import by_gm


def test_a_mistyped_word_is_mended_by_the_first_completion(d10, gm_client):
    for typed, meant, mended in [
        ("nxet", "next", "next"),
        ("maelle magci @8", "magic", "maelle magic @8"),
        ("!mealle dex # why", "Maëlle", "!Maëlle dex # why"),
        ("bob dxe+ath", "Dexterity", "bob Dexterity+ath"),
        ("bob > sbire pary", "parry", "bob > sbire parry"),
        ("bob > sbire ko wiht knife", "with", "bob > sbire ko with knife"),
        ("jeanne draw culb", "Club", "jeanne draw Club"),
        ("fight ambsuh", "Ambush in the traboule", 'fight "Ambush in the traboule"'),
    ]:
        shown = preview(gm_client, d10, typed).context
        assert shown["problem"].endswith(f"Did you mean “{meant}”?"), typed
        assert shown["completions"][0][1] == mended
    assert preview(gm_client, d10, "xyzzy").context["problem"] == "No character's name starts with “xyzzy”."
    for sentence in ("jeanne jet de volonté", "maelle lance éclair"):
        assert "Did you mean" not in preview(gm_client, d10, sentence).context["problem"], sentence


def test_only_the_readers_language_is_suggested(d10, gm_client):
    def suggested(line, language):
        address = f"{d10.get_absolute_url()}command/preview/"
        shown = gm_client.get(address, {"command": line}, headers={"accept-language": language})
        return [word for word, _ in shown.context["completions"]]

    meant = {"suivnat": ["suivant"], "maelle magei @8": ["magie"], "bob degiane": ["dégaine"]}
    assert {line: suggested(line, "fr") for line in meant} == meant
    assert "rest" not in suggested("bob revit", "fr")
    assert suggested("suivnat", "en") == []


def test_a_difficulty_names_the_house_rule_only_if_that_would_allow_it(d10):
    for line, cause in {
        "bob dex @4": "house rule “D10 difficulties go from 2 to 10”",
        "bob dex @11": r"to 9\.$",
    }.items():
        with refused(d10, cause):
            run(d10, line)


def examples(client, campaign, language):
    """The hint's lines, then the help's, less the fragments and those with a blank to fill in."""
    address, headers = campaign.get_absolute_url(), {"accept-language": language}
    hint = re.findall(r'name="command"[^>]*placeholder="([^"]*)"', client.get(address, headers=headers).text)
    rows = re.findall(r"<code>(.*?)</code>", client.get(f"{address}command/syntax/", headers=headers).text, re.DOTALL)
    rows = [[line for line in unescape(row).split(" · ") if not set(line) & set("…‹")] for row in hint + rows]
    return rows[0], rows[1:]


@pytest.mark.parametrize(
    ("table", "language", "hint"),
    [
        ("d10", "en", "bob dex+bra @7"),
        ("d10", "fr", "bob dex+bag @7"),
        ("d20", "fr", "dalyrus hab+men @-2"),
        ("empty_d10", "en", "2d6+1"),
        ("empty_d20", "en", "2d6+1"),
    ],
)
def test_every_example_works_in_its_campaign(request, gm_client, table, language, hint):
    campaign = request.getfixturevalue(table)
    hints, rows = examples(gm_client, campaign, language)
    assert hints[0] == hint
    assert sum(map(len, rows)) >= (10 if "empty" in table else 33)
    for row in [hints, *rows]:
        in_a_fight = re.search(r"\b(pass|passe|join|renfort|next|suivant)\b", " ".join(row))
        with transaction.atomic():
            if in_a_fight:
                create_sheet(by_gm(campaign), {"name": "Zoe"})
                run(campaign, f"fight {'zoe' if 'empty' in table else hint.split()[0]}")
            for line in row:
                sent = gm_client.post(f"{campaign.get_absolute_url()}command/", {"command": line})
                assert sent.status_code == 204, (line, sent.text)
                if line.startswith(("fight", "combat")):
                    run(campaign, "end")
            transaction.set_rollback(True)


def test_the_hint_avoids_a_spelling_that_means_something_else(empty_d10, gm_client):
    create_sheet(by_gm(empty_d10), {"name": "Fin"})
    [hint], _ = examples(gm_client, empty_d10, "en")
    assert hint.startswith('"Fin" ')
    assert run(empty_d10, hint).facts["sides"][0]["who"]["name"] == "Fin"
