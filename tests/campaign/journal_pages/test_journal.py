import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign import limits
from campaign.journal.notes import open_chapter, write_note
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.models import Entry
from rolls.rules.plans import Side
from tests.rolls.play.script import key_of, roll
from tests.seated import MASKED_CSRF_TOKEN, Phone, amend
from tests.tables import by_gm, named

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def url(route, campaign):
    return reverse(route, args=[campaign.key])


def keys_in(answer):
    return re.findall(r'data-entry="([\w-]+)"', answer.text)


def climb(campaign, name="Bob", **options):
    return roll(campaign, "3 8 1 9 2 5", Side(key_of(campaign, name), ("dexterity", "athletics")), **options)


def fill(campaign, count):
    notes = [{"text": f"Note {number}"} for number in range(count)]
    rows = [Entry(campaign=campaign, kind="note", audience="all", facts=note, told=note) for note in notes]
    return [entry.key for entry in Entry.objects.bulk_create(rows)]


def copy(client, campaign, **query):
    return client.get(url("journal_copy", campaign), query).context["excerpt"]


def test_pages_follow_each_other_with_no_gap_while_entries_arrive(gm_client, empty_d10):
    written, read, address = fill(empty_d10, 95), [], url("journal", empty_d10)
    while address:
        answer = gm_client.get(address, headers={"HX-Request": "true"})
        read += keys_in(answer)
        address = answer.context["older"]
        write_note(by_gm(empty_d10), "Meanwhile")
    assert read == written[::-1]
    assert keys_in(gm_client.get(url("journal", empty_d10), {"at": written[40]}))[0] == written[40]


def test_filters_search_and_chapters(gm_client, d10):
    def found(**query):
        return keys_in(gm_client.get(url("journal", d10), query))

    gm = by_gm(d10)
    first, climbed = open_chapter(gm, "Lyon"), climb(d10, reason="La Gouttière")
    second, note = open_chapter(gm, "Paris"), write_note(gm, "Une gouttière cède, 100%")
    assert found(q="GOUTTIERE", chapter=first.key) == [climbed.key]
    assert found(q="cede gouttiere") == found(q="100%") == [note.key]
    assert found(q="gouttière", kind="note") == [note.key]
    assert found(q="gouttière", character=key_of(d10, "Bob")) == [climbed.key]
    assert found(chapter=first.key) == [climbed.key, first.key]
    undo(gm, second.key)
    assert found(chapter=first.key)[1:] == [note.key, second.key, climbed.key, first.key]


def test_a_seat_gets_the_same_bytes_with_and_without_secrets(d10):
    phone, since = Phone(d10, "Bob"), climb(d10).key
    queries = [{}, {"q": "traitor"}, {"kind": "note"}, {"character": key_of(d10, "Vesper")}, {"since": since}]

    def received():
        answers = [phone.get(route, **query) for route in ("seat_journal", "seat_journal_stream") for query in queries]
        assert {answer.status_code for answer in answers} == {200}
        return MASKED_CSRF_TOKEN.sub("", "".join(answer.text for answer in answers))

    before = received()
    secrets = [write_note(by_gm(d10, secret=True), "The traitor") for _ in range(35)]
    undo(by_gm(d10), secrets[0].key)
    whisper = reveal(by_gm(d10), secrets[1].key, key_of(d10, "Maëlle"))
    assert received() == before
    assert "Vesper" not in before
    assert keys_in(Phone(d10, "Maëlle").get("seat_journal", q="traitor")) == [whisper.key]
    for cursor in ("at", "since", "chapter"):
        answers = [phone.get("seat_journal", **{cursor: key}) for key in (secrets[2].key, whisper.key, "unknown")]
        assert {answer.status_code for answer in answers} == {404}
        assert len({MASKED_CSRF_TOKEN.sub("", answer.text) for answer in answers}) == 1


def test_a_seat_is_not_offered_a_character_it_has_never_met(d10):
    phone, vesper = Phone(d10, "Bob"), named(d10, "Vesper")
    amend(vesper, hidden=False, in_scene=False)
    assert "Vesper" not in phone.get("seat_journal").text
    amend(vesper, in_scene=True)
    roll(d10, "7 7 7 7 7 7 7 7 7 7"[: 2 * vesper.ratings.get(trait__key="wits").value], Side(vesper.key, ("wits",)))
    amend(vesper, name="The duchess", hidden=True)
    assert dict(phone.get("seat_journal").context["characters"])[vesper.key] == "Vesper"


@pytest.mark.parametrize(
    ("route", "data", "cause"),
    [
        ("journal_note", {"text": " \n"}, "needs some text"),
        ("journal_note", {"text": "x" * 10_001}, "at most 10000"),
        ("journal_chapter", {"name": ""}, "needs a name"),
        ("journal_chapter", {"name": "x" * 81}, "at most 80"),
    ],
)
def test_a_bad_note_or_chapter_is_refused(gm_client, empty_d10, route, data, cause):
    answer = gm_client.post(url(route, empty_d10), data)
    assert (answer.status_code, cause in answer.text, empty_d10.entries.count()) == (422, True, 0)


def test_a_refused_search_is_a_whole_page_for_a_browser_that_asked_for_one(gm_client, empty_d10):
    for accepted, is_page in (("text/html,*/*", True), ("*/*", False)):
        answer = gm_client.get(url("journal", empty_d10), {"q": "x" * 81}, headers={"Accept": accepted})
        assert (answer.status_code, "at most 80" in answer.text, "<h1>" in answer.text) == (422, True, is_page)


def test_a_copy_is_the_players_version_unless_secrets_are_asked_for(gm_client, d10):
    chapter = open_chapter(by_gm(d10), "Lyon")
    climb(d10)
    undo(by_gm(d10), write_note(by_gm(d10), "Oops\n\nNo").key)
    secret = write_note(by_gm(d10, secret=True), "The traitor")
    assert copy(gm_client, d10, chapter=chapter.key).text.replace("\u00a0", " ") == (
        "[b][u]Lyon[/u][/b]\n\n"
        "[b]Bob[/b] · Dexterity 4 + Athletics 2 = 6 dice, diff. 6\n"
        "3 8✓ 1✗ 9✓ 2 5 ⇒ 2 − 1 = [b]1 success, barely[/b] (typed)\n\n"
        "Something was taken back."
    )
    assert "(undone) [i]Oops[/i]\n\n[i]No[/i]" in copy(gm_client, d10, chapter=chapter.key, secrets="on").text
    assert copy(gm_client, d10, entry=secret.key).text == ""
    assert copy(gm_client, d10, entry=secret.key, secrets="on").text == "(secret) The traitor"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("bbcode", "# [|b] *x* <|i> @|everyone https:|//a.|example\n1. - `y`"),
        ("markdown", "\\# \\[b\\] \\*x\\* \\<i\\> @|everyone https:|//a.|example  \n1\\. - \\`y\\`"),
        ("text", "# [b] *x* <i> @|everyone https://a.example\n1. - `y`"),
    ],
)
def test_what_people_type_stays_text(gm_client, empty_d10, markup, expected):
    write_note(by_gm(empty_d10), "# [b] *x* <i> @everyone https://a.example\r\n1. - `y`")
    answer = gm_client.get(url("journal_copy", empty_d10), {"format": markup})
    shown = re.search(r"<textarea[^>]*>([^<]*)</textarea>", answer.text)[1]
    assert html.unescape(shown).replace("\u200b", "|") == expected


def test_the_mark_moves_only_when_copied_and_for_that_gm_alone(gm_client, client, outsider, empty_d10):
    empty_d10.members.create(user=outsider, role="co-gm")
    client.force_login(outsider)
    fill(empty_d10, limits.COPIED_ENTRIES + 1)
    first = copy(gm_client, empty_d10)
    assert (first.entries, first.more_remains) == (limits.COPIED_ENTRIES, True)
    assert copy(gm_client, empty_d10) == first
    gm_client.post(url("journal_copied", empty_d10), {"format": "text", "through": first.last_key})
    assert copy(gm_client, empty_d10).text == f"Note {limits.COPIED_ENTRIES}"
    assert copy(client, empty_d10) == first


@pytest.mark.parametrize("long", ["word " * 900, "a" + "*" * 2500, "🎲" * 1500], ids=["words", "escapes", "emoji"])
def test_discord_gets_it_all_in_parts_that_fit(gm_client, empty_d10, long):
    for text in ("First", long, *["x" * 700] * 3):
        write_note(by_gm(empty_d10), text)
    parts, address = [], url("journal_copy", empty_d10) + "?format=discord"
    while address:
        answer = gm_client.get(address)
        parts.append(answer.context["excerpt"].text)
        following = re.search(r'hx-get="([^"]+piece=[^"]+)"', answer.text)
        address = following and html.unescape(following[1])
    assert all(0 < len(part.encode("utf-16-le")) <= 4000 and not part.endswith("\\") for part in parts)
    assert "".join("".join(parts).split()) == "".join(copy(gm_client, empty_d10, format="markdown").text.split())
    assert len(parts) <= 6
    undone = write_note(by_gm(empty_d10), long).key
    undo(by_gm(empty_d10), undone)
    assert re.fullmatch(
        r"\(undone\) ~~[^~]+~~", copy(gm_client, empty_d10, entry=undone, format="discord", piece=2, secrets="on").text
    )


def test_100_000_entries_cost_as_many_queries_as_100(gm_client, empty_d10):
    def counted(route):
        gm_client.get(url(route, empty_d10))
        with CaptureQueriesContext(connection) as queries:
            assert len(keys_in(gm_client.get(url(route, empty_d10)))) == {"screen": 30, "journal": 15}[route]
        return len(queries)

    fill(empty_d10, 100)
    with_100 = [counted("screen"), counted("journal")]
    copied = [field.column for field in Entry._meta.concrete_fields if field.column not in ("id", "key")]
    columns, table = ", ".join(f'"{column}"' for column in copied), Entry._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 999) "
            f'INSERT INTO {table} ("key", {columns}) SELECT "key" || n, {columns} FROM {table}, copies'
        )
    assert empty_d10.entries.count() == 100_000
    assert [counted("screen"), counted("journal")] == with_100
