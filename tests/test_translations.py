import re

import polib
import pytest

from campaign.management import catalogue
from campaign.management.catalogue import Translatable

FIX = "Run `python3 run.py translations`, translate what it lists, and run it again."
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[sdrf]|\{\w*\}")


@pytest.fixture(scope="module")
def french():
    assert catalogue.PO_FILE.exists(), FIX
    return polib.pofile(str(catalogue.PO_FILE))


def placeholders(text):
    return set(PLACEHOLDER.findall(text)) - {"%%"}


def test_the_catalogue_holds_exactly_the_messages_of_the_source(french):
    assert [catalogue.message_of(entry) for entry in french] == catalogue.extract(), FIX


def test_every_message_is_translated(french):
    assert [entry.msgid for entry in french if not entry.translated()] == [], FIX


def test_translations_keep_their_placeholders(french):
    for entry in french.translated_entries():
        if entry.msgid_plural:
            known = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
            assert placeholders(entry.msgid) <= placeholders(entry.msgstr_plural[0]) <= known, entry.msgid
            assert placeholders(entry.msgstr_plural[1]) == placeholders(entry.msgid_plural), entry.msgid
        else:
            assert placeholders(entry.msgstr) == placeholders(entry.msgid), entry.msgid


def test_no_word_that_french_elides_stands_before_a_name(french):
    before_a_name = re.compile(r"\b(de|que|le|la) (<b[^>]*>)?(%\(|\{)(names?|who)\b", re.IGNORECASE)
    texts = [text for entry in french for text in (entry.msgstr, *entry.msgstr_plural.values())]
    assert list(filter(before_a_name.search, texts)) == []


def test_the_compiled_catalogue_is_current(french):
    assert catalogue.PO_FILE.with_suffix(".mo").read_bytes() == french.to_binary(), FIX


def test_python_messages_are_found():
    source = """
_("a" "b"); gettext_noop("c"); translation.gettext_lazy("d"); gettext(variable); print("no")
ngettext_lazy("die", "dice", "n"); pgettext("verb", "Roll"); npgettext("c", "one", "many", 2)
"""
    assert set(catalogue.messages_in_python(source)) == {
        Translatable("ab"),
        Translatable("c"),
        Translatable("d"),
        Translatable("die", plural="dice"),
        Translatable("Roll", "verb"),
        Translatable("one", "c", "many"),
    }


def test_template_messages_are_found():
    source = """<p title="{% translate "GM's 50%" %}">gettext('no') {% translate "Roll" context "verb" %}
      {{ name|default:_("Nobody") }} {% include "x.html" with label=_('Heal') %}
      {% blocktranslate trimmed count n=dice %}
        "one" die
      {% plural %}{{ n }} dice{% endblocktranslate %}{% comment %}{% translate "no" %}{% endcomment %}"""
    assert set(catalogue.messages_in_template(source)) == {
        Translatable("GM's 50%%"),
        Translatable("Roll", "verb"),
        Translatable("Nobody"),
        Translatable("Heal"),
        Translatable('"one" die', plural="%(n)s dice"),
    }


def test_an_update_keeps_translations_and_drops_what_is_unused(tmp_path):
    path = tmp_path / "django.po"
    first = catalogue.update(path, [Translatable("Gone"), Translatable("Heal")])
    first.find("Gone").msgstr, first.find("Heal").msgstr = "Parti", "Soigner"
    first.save(str(path))
    catalogue.update(path, [Translatable("Heal"), Translatable("New")])
    assert {entry.msgid: entry.msgstr for entry in polib.pofile(str(path))} == {"Heal": "Soigner", "New": ""}
    assert [entry.msgstr for entry in polib.mofile(str(path.with_suffix(".mo")))] == ["Soigner"]
