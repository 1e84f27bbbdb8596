"""Users' images are recognised and measured from their first bytes, and only then decoded."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from PIL import Image, PngImagePlugin

from campaign import limits
from campaign.refusal import Refusal, gettext_noop

MOST_BYTES = limits.PICTURE_MB * 2**20
TOO_HEAVY = gettext_noop("A picture takes at most %(limit)s MB. Save a smaller copy.")
_TOO_LARGE = gettext_noop("A picture has at most %(limit)s megapixels. Save a smaller copy.")
_TOO_LONG = gettext_noop("A picture has at most %(limit)s pixels on a side. Save a smaller copy.")
_TOO_WORDY = gettext_noop("This picture holds over %(limit)s MB of metadata. Export a copy without it.")
_DAMAGED = gettext_noop("This picture is damaged or cut short. Save or download it again.")
_OTHER = gettext_noop("This file is not a JPEG, PNG or WebP picture. Save it as one of those, or paste a screenshot.")
_HEIC = gettext_noop(
    "This is a HEIC photo, which Paravent cannot read. Export it as a JPEG, or paste a screenshot of it. "
    "An iPhone takes JPEGs with Settings › Camera › Formats › Most Compatible."
)
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")

# The largest picture takes hundreds of megabytes while it is decoded.
_one_at_a_time = threading.Lock()
# Paravent's own limit is lower, and is explained to the user.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Pillow stops at 1 MB for one piece of a PNG's metadata. An image editor's history can be far longer.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


def require_weight(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(TOO_HEAVY, limit=limits.PICTURE_MB)


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Open an image that is within the limits, without decoding it. Damage that the block meets is refused too."""
    require_weight(len(data))
    formats = [_format_of(data)]
    try:
        with _one_at_a_time, Image.open(BytesIO(data), formats=formats) as image:
            # Only whole megapixels count: a phone that is sold as having 64 takes 9248 × 6936 pixels.
            if image.width * image.height // 10**6 > limits.PICTURE_MEGAPIXELS:
                raise Refusal(_TOO_LARGE, limit=limits.PICTURE_MEGAPIXELS)
            if max(image.size) > limits.PICTURE_SIDE:
                raise Refusal(_TOO_LONG, limit=limits.PICTURE_SIDE)
            yield image
    except Image.DecompressionBombError:
        raise Refusal(_TOO_LARGE, limit=limits.PICTURE_MEGAPIXELS) from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        if "MAX_TEXT" in str(error):
            raise Refusal(_TOO_WORDY, limit=PngImagePlugin.MAX_TEXT_MEMORY // 2**20) from None
        raise Refusal(_DAMAGED) from None


def _format_of(data: bytes) -> str:
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "WEBP"
    if data[4:8] == b"ftyp" and any(brand in data[8:48] for brand in _HEIC_BRANDS):
        raise Refusal(_HEIC)
    raise Refusal(_OTHER if data else gettext_noop("This file is empty."))
