"""Whatever the bytes, reading gives sound sheets or a refusal."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.refusal import Refusal
from tests.campaign.sheet_files.samples import D10, POST, ROWS, actor, delimited, read, xlsx

SEEDS = {
    "csv": delimited().encode(),
    "columns": delimited(zip(*ROWS, strict=True), ";").encode("cp1252"),
    "utf-16": delimited(delimiter="\t").encode("utf-16"),
    "post": POST.encode(),
    "foundry": actor([{"type": "Ability", "system": {"id": "law", "value": 2}}]).encode(),
    "xlsx": xlsx(ROWS),
}
PIECES = [*'\n\t;,|"():/\\#*●○-²٣ 039', "Nom", "Force", "PV", "Volonté", "Description", "Gear", "[quote]", "&#0;"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=30).map(lambda pieces: "".join(pieces).encode())
KEYS = st.sampled_from(
    ["value", "permanent", "temporary", "id", "type", "system", "law", "willpower", "damage", "name"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 12) | st.floats() | KEYS | st.sampled_from(["Ability", "\ud800", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


def check(data):
    try:
        reading = read(data)
    except Refusal as refused:
        reading, message = None, str(refused)
    if reading is None:
        assert message.encode()
        return
    for draft in reading.drafts:
        assert 0 < len(draft.name) <= 80
        assert b"\0" not in draft.name.encode()
        for key, trait in D10.traits.items():
            assert trait.minimum <= draft.values.get(f"value.{key}", trait.minimum) <= trait.maximum


@settings(max_examples=300)
@given(st.sampled_from([b"", b"PK\x03\x04", b"{", b"\xff\xfe", b"Nom;Force\n", b"Nom : A\n"]), st.binary() | TEXT)
def test_arbitrary_bytes(start, rest):
    check(start + rest)


@pytest.mark.parametrize("seed", SEEDS)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 4), st.binary(max_size=3) | TEXT), max_size=3))
def test_mutated_files(seed, edits):
    data = SEEDS[seed]
    for position, cut, added in edits:
        start = position % len(data)
        data = data[:start] + added + data[start + cut :]
    check(data)


@given(st.sampled_from(["abilities", "advantages", "health", "traits", "quintessence"]), JSON, JSON)
def test_actors_of_any_shape(part, content, items):
    check(json.dumps(json.loads(actor(**{part: content})) | {"items": items}))
