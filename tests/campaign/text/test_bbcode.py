import pytest

from campaign.text.markdown import pieces


def html(text, secrets="ignored"):
    return "".join(part if isinstance(part, str) else part.label for part in pieces(text, secrets)).replace("\n", "")


@pytest.mark.parametrize(
    ("pasted", "drawn"),
    [
        ("[b]Bob:[/b]yes, l'[I]Albatros [/I]", "<p><strong>Bob:</strong>yes, l&#x27;<em>Albatros </em></p>"),
        ("[b][i]a\n\nb[/i][/b]", "<p><strong><em>a</em></strong></p><p><strong><em>b</em></strong></p>"),
        ("[color=#f00][b][[Roche]][/b][/color]", "<p><strong>Roche</strong></p>"),
        (
            "[quote]a[quote]b[/quote][/quote]c",
            "<blockquote><p>a</p><blockquote><p>b</p></blockquote></blockquote><p>c</p>",
        ),
        ("Take [list]\n[*]rope\n[*]oil\n[/list]\nGo", "<p>Take</p><ul><li>rope</li><li>oil</li></ul><p>Go</p>"),
        (
            "[list=1][*]a[list][*]b[/list][*]c[/list]",
            "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>",
        ),
        ("[b][ul][li]a[/li][li]b[/li][/ul][/b]", "<ul><li><strong>a</strong></li><li><strong>b</strong></li></ul>"),
        (
            "[table][tr][th]a[/th][/tr]\n[tr][td]b|c[/td][td]d[/td][/tr][/table]",
            "<table><thead><tr><th>a</th><th></th></tr></thead><tbody><tr><td>b|c</td><td>d</td></tr></tbody></table>",
        ),
        ("[code]*a* ```\n[quote]b[/quote][/code]", "<pre><code>*a* ```[quote]b[/quote]</code></pre>"),
        ("[list][*]never closed", "<ul><li>never closed</li></ul>"),
        ("a[hr]b", "<p>a</p><hr /><p>b</p>"),
        ("[right][indent]a[/indent][/right] [[left]]", "<p>a left</p>"),
        ("[spoiler=OOC]a[/spoiler]", '<p>OOC <x-spoiler tabindex="0">a</x-spoiler></p>'),
        ("[b]never closed, a[i] and `[b]x[/b]`", "<p>[b]never closed, a[i] and <code>[b]x[/b]</code></p>"),
        (
            "[b]<script>[/b] [url=javascript:x]y[/url]",
            "<p><strong>&lt;script&gt;</strong> [url=javascript:x]y[/url]</p>",
        ),
        (
            "[img]http://a.test/b[/img]",
            '<p><a href="http://a.test/b" target="_blank" rel="noreferrer">http://a.test/b</a></p>',
        ),
    ],
)
def test_pasted_bbcode_keeps_its_look(pasted, drawn):
    assert html(pasted) == drawn


@pytest.mark.parametrize(
    "author", ['="Ann Lee"', "=Ann Lee post_id=3 time=9", '="Ann Lee, post: 3"', " author=Ann Lee link=x"]
)
def test_a_quote_names_its_author(author):
    assert html(f"[quote{author}]Hi[/quote]") == "<blockquote><p><strong>Ann Lee</strong></p><p>Hi</p></blockquote>"


def test_a_spoiler_inside_a_quote_is_still_cut():
    assert html("[quote]a [spoiler][b]b[/b][/spoiler][/quote]", "cut") == "<blockquote><p>a</p></blockquote>"
