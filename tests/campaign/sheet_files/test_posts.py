import pytest

from tests.campaign.sheet_files.samples import CAST, POST, read, refusal, unread, values

ADA = {"name": "Ada", "value.strength": 3, "value.law": 2}


def test_a_paste_holds_several_sheets():
    assert (values(POST), unread(POST)) == (CAST, [])


@pytest.mark.parametrize(
    "text",
    [
        "Nom : Ada\nForce 3 Droit 2",
        "Nom : Ada, Force 3, Droit 2",
        "Nom\xa0: Ada\nForce\xa0: ●●●○○ (3) | Droit : ••ooo",
        "Name: Ada\nPhysical: Strength 3 / Law 2.",
        "**Nom** : Ada\n* **Force** : ***\n* _Droit_ : XXOOO",
        "[size=4][b]Nom :[/b] Ada[/size]\n[list][*]Force..... 3/5\n[*]Droit = 2,0[/list]",
        "Nom : Ada\n| Force | 3 |\n|---|---|\n| Droit | 2 |",
        "Nom : Ada\n• Force 3 • Droit 2",
        "Force 3\nDroit 2\nNom : Ada",
        "# Ada\n## Attributs\nForce - 3\nDroit\t2",
    ],
)
def test_ways_of_typing_a_sheet(text):
    assert (values(text), unread(text)) == ([ADA], [])


def test_headings_of_one_level_name_several_sheets():
    assert [sheet["name"] for sheet in values("# Ada\nForce 3\n## Divers\nDroit 1\n# Ben\nForce 2")] == ["Ada", "Ben"]


@pytest.mark.parametrize("line", ["Droit (baux, art. 12) : 2", "Droit ●● (baux, art. 12)"])
def test_a_speciality_stands_before_or_after_the_rating(line):
    assert values(f"Nom : Ada\n{line}") == [{"name": "Ada", "value.law": 2, "speciality.law": "baux, art. 12"}]


def test_what_is_not_read_is_kept_or_listed():
    text = "Nom : Ada\nForce 3 (poigne) | Astuce ?\nDroit 2\nVigueur 4 les soirs de lune\nAvatar 2\nÉquipement : Luth"
    assert values(text) == [ADA]
    assert read(text).unknown == ("Avatar",)
    assert unread(text) == ["Line 2: Astuce ?", "Line 4: Vigueur 4 les soirs de lune"]
    assert [str(line) for line in read(text).drafts[0].lines] == ["Force: poigne", "Avatar 2", "Luth"]


def test_a_description_runs_to_the_next_rating():
    assert values("Nom : Ada\nDescription :\nGrande.\nA 3 chats.\nForce 3\nDroit 2") == [
        ADA | {"description": "Grande.\nA 3 chats."}
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Nom : Ada\nForce ●●●●●●", "Line 2: Force goes from 1 to 5, not 6."),
        ("Nom : Ada\nForce 2,5", "needs a whole number"),
        ("Nom : Ada\nForce ●● (3)", "needs a whole number"),
        ("Nom : Ada\nForce 2\nForce 3", "Line 3: Force is “3” here but “2” earlier (Line 2)"),
        ("Force 2\nNom : Ada\nForce 3\nNom : Ben\nForce 1", "has no name"),
        ("Force 2", "has no name"),
        ("Nom : Ada\nDescription : [quote]Grande", "Line 2: this [quote] has no [/quote]"),
        ("Bonjour à tous", "No sheet was found"),
        ("", "No sheet was found"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize("start", ["Name: ", "# "])
def test_a_post_with_too_many_sheets_is_refused_before_it_is_read(monkeypatch, start):
    monkeypatch.delattr("campaign.sheet_files.readers.posts.tree_of")
    assert "2000 sheets" in refusal("".join(f"{start}Guard {number}\nStrength 2\n" for number in range(2001)))
