"""Several clients at once, spread over two server processes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.durability.stage import Editor
from tests.tables import named

pytestmark = pytest.mark.both_databases


@pytest.fixture
def tabs(serve, open_tab):
    servers = [serve(), serve()]
    return [open_tab(server) for server in servers * 4]


def at_once(clients, act):
    start = Barrier(len(clients))

    def when_all_are_ready(client):
        start.wait(30)
        return act(client)

    with ThreadPoolExecutor(len(clients)) as threads:
        return list(threads.map(when_all_are_ready, clients))


def test_eight_clients_land_thirty_wounds_each(table, tabs):
    key = named(table, "Thorveld").key
    answers = at_once(tabs, lambda tab: [tab.act("vitality", key, amount=1).status_code for _ in range(30)])
    assert Counter(status for statuses in answers for status in statuses) == {204: 240}
    assert named(table, "Thorveld").vitality == 759
    blows = [entry.facts["blows"][0] for entry in table.entries.order_by("pk")]
    assert [(blow["before"], blow["after"]) for blow in blows] == [(left, left - 1) for left in range(999, 759, -1)]


def test_a_request_sent_many_times_acts_once(table, tabs):
    lines = [
        "thorveld -3",
        "thorveld -4",
        "undo",
        "thorveld pow+phy",
        "fight all,2x pirate",
        "next",
        "note Rain",
        "end",
    ]
    for number, line in enumerate(lines, 1):
        answers = at_once(tabs, lambda tab, line=line, token=f"sent{number}": tab.type(line, token))
        answers.append(tabs[0].type(line, f"sent{number}"))
        assert {answer.status_code for answer in answers} == {204}, line
        assert table.entries.count() == number, line
    assert named(table, "Thorveld").vitality == 996


def test_two_tabs_on_one_sheet_get_a_conflict_and_a_save_undoes_no_wound(table, tabs):
    hero = named(table, "Thorveld")
    editors = {"First thoughts": Editor(tabs[0], hero), "Second thoughts": Editor(tabs[1], hero)}
    answers = at_once(list(editors), lambda text: editors[text].send(description=text))
    outcomes = {answer.status_code: (text, answer.text) for text, answer in zip(editors, answers, strict=True)}
    assert outcomes.keys() == {302, 409}
    (saved, _), (refused, page) = outcomes[302], outcomes[409]
    assert named(table, "Thorveld").description == saved
    assert saved in page
    assert refused in page

    assert tabs[0].type("fight").status_code == 204
    editor = Editor(tabs[1], hero)
    assert tabs[0].type("thorveld -5").status_code == 204
    acts = [lambda: editor.send(description="Mid-fight"), lambda: tabs[0].type("thorveld -2")]
    assert [answer.status_code for answer in at_once(acts, lambda act: act())] == [302, 204]
    hero.refresh_from_db()
    assert (hero.description, hero.vitality) == ("Mid-fight", 992)


def test_each_process_rolls_with_what_the_other_has_just_saved(table, tabs):
    hero = named(table, "Thorveld")
    for power, (editing, rolling) in zip((3, 5, 7), (tabs[:2], tabs[1:3], tabs[:2]), strict=True):
        assert rolling.type("thorveld pow+phy").status_code == 204
        assert Editor(editing, hero).send(**{"value.power": power}).status_code == 302
        assert rolling.type("thorveld pow+phy").status_code == 204
        assert table.entries.latest("pk").facts["sides"][0]["size"] == power + 8
