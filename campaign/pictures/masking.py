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
_SAMPLED_LINES = 17
# Each takes up to half a second, so the rest of a town's houses get a flat colour.
_MOST_PATTERNED = 20


class Stroke(NamedTuple):
    """All is hidden at first, and strokes apply in order. Their corners are in percent.

    To blend is to hide under a continuation of the floor around, where a dark shape would give an outline away.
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
    for place, points in enumerate(patches):
        _blend(image, points, hidden, dark, flat=place >= _MOST_PATTERNED)
    # The table is waiting, so a quick method is worth a somewhat larger file.
    image.save(written := BytesIO(), "WEBP", quality=85, method=1)
    return written.getvalue()


def _blend(
    image: Image.Image, points: list[tuple[float, float]], hidden: Image.Image, dark: Image.Image, *, flat: bool
) -> None:
    """A flat patch would stand out on tiles or a grid, so the floor is carried across. Only shown pixels are read."""
    (xs, ys), margin = zip(*points, strict=True), max(image.size) // 7 + 2
    left, top = max(0, int(min(xs)) - margin), max(0, int(min(ys)) - margin)
    box = left, top, min(image.width, int(max(xs)) + margin), min(image.height, int(max(ys)) + margin)
    floor, known = image.crop(box), ImageChops.invert(hidden.crop(box).convert("L"))
    ImageDraw.Draw(room := Image.new("1", image.size)).polygon(points, fill=1, outline=1)
    hole = ImageChops.logical_and(room.crop(box), ImageChops.logical_xor(hidden.crop(box), dark.crop(box))).convert("L")
    if not (known.getbbox() and hole.getbbox()):
        return
    floor.paste(tuple(ImageStat.Stat(floor, known).median), mask=hole)
    for right, down in () if flat else _repeats(floor, known, hole, margin // 2):
        while (reached := ImageChops.darker(_moved(known, right, down), ImageChops.subtract(hole, known))).getbbox():
            floor.paste(_moved(floor, right, down), mask=reached)
            known = ImageChops.lighter(known, reached)
    image.paste(floor, box)


def _repeats(floor: Image.Image, known: Image.Image, hole: Image.Image, reach: int) -> list[tuple[int, int]]:
    """Return a step from each side of the hole, best first.

    A step is good if the strip that it would copy is itself a copy of the next one, as a wall or a table is not.
    """
    steps, (left, top, far_right, bottom) = [], hole.getbbox() or (0, 0, 1, 1)
    for right, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        # A sample of the lines that cross the hole is enough, and keeps a large map quick.
        size = (floor.width, _SAMPLED_LINES) if right else (_SAMPLED_LINES, floor.height)
        band = (0, top, floor.width, bottom) if right else (left, 0, far_right, floor.height)
        lines, shown, gap = (
            one.resize(size, Image.Resampling.NEAREST, band).convert("L") for one in (floor, known, hole)
        )
        errors = []
        for length in range(reach // 3 + 1, reach):
            step = right * length, down * length
            unknown = ImageChops.invert(ImageChops.darker(shown, _moved(shown, *step)))
            error = ImageChops.lighter(ImageChops.difference(lines, _moved(lines, *step)), unknown)
            if (strip := ImageChops.subtract(_moved(gap, -step[0], -step[1]), gap)).getbbox():
                errors.append((ImageStat.Stat(error, strip).rms[0], step))
        steps += sorted(errors)[:1]
    return [step for _, step in sorted(steps)]


def _moved(image: Image.Image, right: int, down: int) -> Image.Image:
    return image.crop((-right, -down, image.width - right, image.height - down))
