from campaign.journal.notes import write_note
from campaign.journal.readers import GM
from campaign.journal_pages.excerpts import excerpt_of
from campaign.journal_pages.markup import MARKUPS
from tests.tables import by_gm


def test_bbcode_comes_in_posts_that_phpbb_accepts(empty_d10):
    for text in [*["word " * 1900] * 7, '"' * 10_000, "Last"]:
        write_note(by_gm(empty_d10), text)
    posts, entries, piece = [], empty_d10.entries.filter(kind="note"), 1
    while entries.exists():
        excerpt = excerpt_of(entries, GM, MARKUPS["bbcode"], piece)
        posts.append(excerpt.text)
        piece = excerpt.next_piece
        if excerpt.last_key:
            entries = entries.filter(pk__gt=entries.get(key=excerpt.last_key).pk)
    assert all(len(post.replace('"', "&quot;")) <= 60_000 for post in posts)
    assert [post.count("word") for post in posts[:2]] == [6 * 1900, 1900]
    assert sum(post.count('"') for post in posts) == 10_000
    assert posts[-1].endswith("Last")
