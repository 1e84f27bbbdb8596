from django.urls import reverse

from campaign.journal.as_text import headline


def test_a_list_is_added_renamed_moved_retired_and_brought_back(empty_d10, gm_client):
    def post(route, *key, **data):
        answer = gm_client.post(reverse(route, args=[empty_d10.key, *key]), data)
        assert answer.status_code == 200
        assert answer.text.lstrip().startswith('<div id="catalog"')
        return headline(empty_d10.entries.latest("pk").for_gm)

    assert post("add_heading", name="Debts") == "Debts · new list"
    key = empty_d10.headings.last().key
    assert post("rename_heading", key, name="Oaths", players_count="on") == "Oaths · list edited"
    assert post("raise_heading", key) == "Oaths · list moved"
    assert post("retire_heading", key) == "Oaths · list retired"
    assert post("restore_heading", key) == "Oaths · list brought back"
    oaths = list(empty_d10.headings.all())[-2]
    assert (oaths.name_fr, oaths.players_count, oaths.retired) == ("Oaths", True, False)

    twin = gm_client.post(reverse("add_heading", args=[empty_d10.key]), {"name": "oaths"})
    assert "already in use" in twin.text
    assert "This list no longer exists" in gm_client.post(reverse("raise_heading", args=[empty_d10.key, "gone"])).text
