"""A map with its hidden parts painted out.

The work is done by a process of its own: decoding a WebP stops every other thread, and a large one takes as much
memory as the whole server.
"""

from collections.abc import Sequence
from io import BytesIO
from typing import Literal, NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageStat

from campaign.children import in_child

_DARK, _PAPER, _MARK = "#14111a", "#f7f2e6", "#e0892b"
_PATIENCE_SECONDS = 120


class Stroke(NamedTuple):
    """All is hidden at first, and strokes apply in order. Their corners are in percent.

    To blend is to hide under the colour of the floor around, where a dark shape would give an outline away.
    """

    does: Literal["show", "hide", "blend", "mark"]
    corners: Sequence[tuple[float, float]]


def masked(content: bytes, strokes: Sequence[Stroke]) -> bytes:
    return in_child(_paint, content, strokes, seconds=_PATIENCE_SECONDS, is_awaited=True)


def covers(outer: Sequence[tuple[float, float]], inner: Sequence[tuple[float, float]]) -> bool:
    """Tell whether one outline lies within another, to a quarter of a percent."""
    left_over = Image.new("1", (401, 401))
    for corners, fill in ((inner, 1), (outer, 0)):
        ImageDraw.Draw(left_over).polygon([(x * 4, y * 4) for x, y in corners], fill=fill)
    return left_over.getbbox() is None


def _paint(content: bytes, strokes: Sequence[Stroke]) -> bytes:
    image: Image.Image = Image.open(BytesIO(content), formats=["WEBP"])
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, _PAPER), image).convert("RGB")
    hidden, dark, patches = Image.new("1", image.size, 1), Image.new("1", image.size, 1), []
    for does, corners in strokes:
        points = [(x * image.width / 100, y * image.height / 100) for x, y in corners]
        if does == "mark":
            ImageDraw.Draw(image).line(points + points[:2], _MARK, max(5, max(image.size) // 160), "curve")
        else:
            # An edge is always dark, or a hidden neighbour would leave a notch in it.
            for mask in (hidden,) if does == "blend" else (hidden, dark):
                ImageDraw.Draw(mask).polygon(points, fill=int(does != "show"), outline=1)
            patches += [points] * (does == "blend")
    image.paste(_DARK, mask=hidden)
    for points in patches:
        _blend(image, points, hidden, dark)
    # The table is waiting, so a quick method is worth a somewhat larger file.
    image.save(written := BytesIO(), "WEBP", quality=85, method=1)
    return written.getvalue()


def _blend(image: Image.Image, points: list[tuple[float, float]], hidden: Image.Image, dark: Image.Image) -> None:
    """The colour comes only from pixels that are shown."""
    (xs, ys), margin = zip(*points, strict=True), max(image.size) // 30 + 2
    left, top = max(0, int(min(xs)) - margin), max(0, int(min(ys)) - margin)
    box = left, top, min(image.width, int(max(xs)) + margin), min(image.height, int(max(ys)) + margin)
    covered = hidden.crop(box)
    around = ImageStat.Stat(image.crop(box), ImageChops.invert(covered.convert("L")))
    if around.count[0]:
        image.paste(tuple(around.median), box, ImageChops.logical_xor(covered, dark.crop(box)))
