import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.text.secrets import is_secret_title, spans

# Each hides the word "traitor", and leaves "before" and "after" to be read.
PASSAGES = [
    "%% traitor %%",
    "%%\ntraitor\n\n# traitor\n%%",
    "<!-- traitor -->",
    "||traitor||",
    "a || traitor | traitor\ntraitor || b",
    "[spoiler=GM only]traitor[/spoiler]",
    "[SPOILER]a [spoiler]b[/spoiler] traitor[/SPOILER]",
    "[hide]\ntraitor\n[/hide]",
    '<section id="secret-a1" class="secret"><section>a</section><p>traitor</p></section>',
    "> [!secret]- traitor\n> traitor\n>\n> traitor\ntraitor\n",
    "> [!note] For the GM\n> traitor\n",
    "> [!gm]\n> # traitor\n",
    "## Notes du Conteur\ntraitor\n\n### More\ntraitor\n## Next",
    "## ST only\n%%\n## Next\n%%\ntraitor\n```\n# code\n```\ntraitor\n# Next",
    "Secrets\n-------\ntraitor\n\nNext\n----",
    "Secrets: traitor\nReal name: traitor\n- traitor\n\ntraitor\n\nNext:",
    "**Secret du MJ :** traitor\n# Next",
    "[b]DM's notes[/b]\ntraitor\n\nMotive: traitor\n\n[b]Next[/b]",
    "GM only\ntraitor\n# Next",
    "- Secret: traitor\n  - traitor\n- Next",
    "A librarian. Secret: traitor\n# Next",
    "Secret = traitor\n# Next",
    "Secret: a %% b %% traitor\n# Next",
]


def public(text):
    return "".join(span.words for span in spans(text) if not span.is_secret)


@pytest.mark.parametrize("passage", PASSAGES)
def test_a_passage_is_cut_whole_and_alone(passage):
    text = f"before\n\n{passage}\nafter"
    assert [word for word in ("before", "traitor", "after") if word in public(text)] == ["before", "after"]
    assert "".join(span.words for span in spans(text) if span.is_secret).count("traitor") == text.count("traitor")


@pytest.mark.parametrize("mark", ["%%", "<!--", "[spoiler]", "[hide]", "<section class='secret'>", "\n## Secrets\n"])
def test_a_passage_that_is_never_closed_runs_to_the_end(mark):
    assert public(f"before {mark} traitor\n\n### More\ntraitor").strip() == "before"


@pytest.mark.parametrize(
    "text",
    ["She keeps a secret.\nHe too.", "## St. Ives\nA port", "Secretary: Ada", "1st: Ada", r"\%% a \[hide]", "50%"],
)
def test_what_only_looks_like_one_stays(text):
    assert public(text) == text


@pytest.mark.parametrize("text", ["a || b", "|a||b||c|", "| a || b || c |", "||a|b|\n|-|-|-|\n|c||d|"])
def test_the_empty_cells_of_a_table_are_no_spoiler(text):
    assert public(f"{text}\n") == f"{text}\n"
    assert public("| a | ||traitor|| |") == "| a |  |"


@pytest.mark.parametrize("title", ["secrets_mj", "gmNotes", "GMNotes", "Storytellers", "Identité secrète", "St notes"])
def test_titles_are_known_however_their_words_are_joined(title):
    assert is_secret_title(title)


def test_a_span_has_its_place_its_title_and_its_words():
    assert spans("a\nb %% c %%\n## GM\nd")[1:] == [
        (4, 11, 2, True, "c", ""),
        (11, 12, 2, False, "\n", ""),
        (12, 19, 3, True, "d", "GM"),
    ]


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.sampled_from([*PASSAGES, "%%", "\n", " ", "a", ">", "- "]), max_size=6).map("".join))
def test_spans_cover_the_text_once(text):
    assert "".join(text[span.start : span.end] for span in spans(text)) == text


@pytest.mark.parametrize("piece", ["%% ", "[spoiler ", "<section ", "Secret: a\n", "a. gm ", "> [!gm]\n\n"])
def test_the_time_grows_with_the_length(piece):
    start = time.process_time()
    spans(piece * 20_000)
    assert time.process_time() - start < 3
