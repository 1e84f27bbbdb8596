import re
from unittest.mock import patch

from django.contrib.staticfiles.storage import staticfiles_storage

from campaign.hosting.bundles import BUNDLES, joined
from campaign.web.tags import bundle


def test_a_bundle_is_one_file_of_each_kind_once_collected_and_its_parts_until_then():
    def addresses(collected):
        with patch.object(staticfiles_storage, "hashed_files", collected):
            return re.findall(r'"/static/([^"]+)"', bundle("phone"))

    names = ["css/phone.bundle.css", "js/phone.bundle.js"]
    assert addresses({name: name for name in names}) == names
    assert addresses({}) == BUNDLES[names[0]] + BUNDLES[names[1]]


def test_a_bundle_loses_only_whole_lines_of_comment(tmp_path):
    (part := tmp_path / "part.js").write_text('// Why.\n\n  go("//a");\n  /* Why. */\n  /* a */ b(); /* c */\n// End.')
    assert joined([part, part]) == b"\n".join([b'go("//a");', b"/* a */ b(); /* c */"] * 2)


def test_a_style_sheet_keeps_only_the_spaces_that_mean_something(tmp_path):
    (part := tmp_path / "part.css").write_text("/* Why: so. */\na :hover, b { margin: 0 calc(1px + 1em); top: 0; }")
    assert joined([part]) == b"a :hover,b{margin:0 calc(1px + 1em);top:0}"
