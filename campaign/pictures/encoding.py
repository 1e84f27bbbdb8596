"""A picture is kept as an upright, still WebP in sRGB, with no metadata. Only a map is larger than a TV needs."""

import struct
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, ImageOps

from campaign import limits
from campaign.pictures.reading import opened

CONTENT_TYPE = "image/webp"
# A picture keeps as many pixels as a TV has, in any shape, so an upright letter stays legible when zoomed in on.
_LONGEST, _PIXELS = 1920, 1920 * 1080
_QUALITY = 80
_FACE_SIDE, _PHONE_WIDTH = 128, 720
# These parts of a WebP hold a still picture and nothing else.
_BARE = ([b"VP8 "], [b"VP8X", b"ALPH", b"VP8 "])


@dataclass(frozen=True)
class Encoded:
    width: int
    height: int
    content: bytes = field(repr=False)

    @property
    def key(self) -> str:
        return sha256(self.content).hexdigest()[:32]


def encode(data: bytes, is_map: bool = False) -> Encoded:
    """Encode a picture, or an animation's first frame. It can take seconds, so never do it under a campaign's lock."""
    with opened(data) as image:
        size = _fitted(*image.size, is_map)
        image.draft(None, size)  # A JPEG can skip the detail that would be scaled away.
        image.load()
        small = _plain(image).resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
        result = _upright(_in_srgb(small, image.info.get("icc_profile")), image)
        result.info.clear()
        result.save(written := BytesIO(), "WEBP", quality=_QUALITY)
    return Encoded(*result.size, written.getvalue())


def keep_or_encode(data: bytes, is_map: bool = False) -> Encoded:
    return as_it_is(data, is_map) or encode(data, is_map)


def as_it_is(data: bytes, is_map: bool) -> Encoded | None:
    """What `encode` could have made is checked and kept as it is, since each encoding loses a little."""
    with opened(data) as image:
        if image.format == "WEBP" and _fitted(*image.size, is_map) == image.size and _chunks(data) in _BARE:
            image.load()
            return Encoded(*image.size, data)
    return None


def face_in(content: bytes) -> bytes:
    """Return a small square from the upper part of a stored portrait."""
    image = Image.open(BytesIO(content), formats=["WEBP"])
    return _light(ImageOps.fit(image, (_FACE_SIDE, _FACE_SIDE), centering=(0.5, 0.2)))


def for_phone(content: bytes) -> bytes:
    image = Image.open(BytesIO(content), formats=["WEBP"])
    image.thumbnail((_PHONE_WIDTH, _LONGEST))
    return min(_light(image), content, key=len)


def _light(image: Image.Image) -> bytes:
    image.save(written := BytesIO(), "WEBP", quality=60, method=6)
    return written.getvalue()


def _fitted(width: int, height: int, is_map: bool) -> tuple[int, int]:
    longest, pixels = (limits.MAP_SIDE, limits.MAP_SIDE**2) if is_map else (_LONGEST, _PIXELS)
    scale = min(1, longest / max(width, height), (pixels / (width * height)) ** 0.5)
    # The small addition keeps 1919.9999 from being rounded down.
    fitted_width, fitted_height = (max(1, int(side * scale + 1e-6)) for side in (width, height))
    return fitted_width, fitted_height


def _plain(image: Image.Image) -> Image.Image:
    """Return the image with 8 bits to a channel and no palette, so that it scales smoothly."""
    if image.mode == "I;16":
        # Converting it directly would turn all but the darkest greys white.
        grey = image.point(lambda level: level / 257 + 0.5).convert("L")
        if image.has_transparency_data:
            grey.putalpha(image.convert("RGBA").getchannel("A"))
        return grey
    mode = {"1": "L", "P": "RGB"}.get(image.mode, image.mode)
    if image.has_transparency_data:
        mode = mode.removesuffix("A") + "A"
    return image if mode == image.mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A profile that cannot be used is ignored, as browsers do."""
    colours = image.convert(image.mode.removesuffix("A"))
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            colours = ImageCms.profileToProfile(colours, BytesIO(profile), srgb, outputMode="RGB") or colours
    colours = colours.convert("RGB")
    if image.mode.endswith("A"):
        colours.putalpha(image.getchannel("A"))
    return colours


def _upright(image: Image.Image, original: Image.Image) -> Image.Image:
    """Only the orientation is read, so damage elsewhere in the metadata does not cost the picture."""
    image.info.clear()
    with suppress(SyntaxError, ValueError, TypeError, LookupError, struct.error):
        image.getexif()[ExifTags.Base.Orientation] = original.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _chunks(webp: bytes) -> list[bytes]:
    """Name a WebP's parts, or none if there are more than a bare one has, or if anything follows them."""
    names: list[bytes] = []
    place = 12
    while place < len(webp) and len(names) < max(map(len, _BARE)):
        names.append(webp[place : place + 4])
        length = int.from_bytes(webp[place + 4 : place + 8], "little")
        place += 8 + length + length % 2
    return names if place == len(webp) else []
