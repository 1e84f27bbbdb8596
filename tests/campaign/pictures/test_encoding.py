import struct
import zlib
from io import BytesIO

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageFile, PngImagePlugin

from campaign.pictures.encoding import encode, keep_or_encode
from campaign.refusal import Refusal
from tests.pictures import png, saved

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
KINDS = ("JPEG", "PNG", "WEBP")


def shown(data):
    encoded = encode(data)
    image = Image.open(BytesIO(encoded.content))
    assert (image.format, image.size, image.n_frames) == ("WEBP", (encoded.width, encoded.height), 1)
    return image.convert("RGBA")


def near(colour):
    return pytest.approx(colour, abs=8)


def flag():
    """Red on the left, blue on the right."""
    image = Image.new("RGB", (64, 32), "red")
    image.paste("blue", (32, 0, 64, 32))
    return image


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + png()[24:29]
    return png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + png()[33:]


@pytest.mark.parametrize("kind", KINDS)
def test_a_photo_is_turned_upright_and_loses_its_metadata(kind):
    exif, texts = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "the-butler"
    texts.add_text("Comment", "the-butler")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    sent = saved(flag(), kind, exif=exif, xmp=b"the-butler", comment="the-butler", pnginfo=texts, icc_profile=profile)
    sent += b"the-butler"
    image = shown(sent)
    assert image.size == (32, 64)
    assert (image.getpixel((16, 8)), image.getpixel((16, 56))) == (near(RED), near(BLUE))
    assert not {"exif", "xmp", "icc_profile"} & image.info.keys()
    assert b"the-butler" not in encode(sent).content + keep_or_encode(sent).content


@pytest.mark.parametrize(
    ("sent", "kept"),
    [((3840, 2160), (1920, 1080)), ((2100, 2970), (1210, 1712)), ((9000, 2), (1920, 1)), ((20, 10), (20, 10))],
)
def test_it_is_scaled_down_to_a_tv_and_then_kept_as_it_is(sent, kept):
    encoded = encode(saved(Image.new("L", sent), "JPEG"))
    assert (encoded.width, encoded.height) == kept
    assert keep_or_encode(encoded.content) == encoded


@pytest.mark.parametrize(
    ("mode", "fill", "kind", "options", "seen"),
    [
        ("CMYK", (0, 255, 255, 0), "JPEG", {}, RED),
        ("I;16", 0x8080, "PNG", {}, (128, 128, 128, 255)),
        ("1", 1, "PNG", {}, (255, 255, 255, 255)),
        ("P", (0, 0, 255), "PNG", {}, BLUE),
        ("LA", (200, 128), "PNG", {}, (200, 200, 200, 128)),
        ("RGBA", (255, 0, 0, 128), "WEBP", {}, (255, 0, 0, 128)),
        ("RGB", "red", "JPEG", {"icc_profile": b"not a profile", "progressive": True}, RED),
        ("RGB", "red", "PNG", {"exif": b"Exif\0\0not a directory"}, RED),
    ],
)
def test_every_way_to_store_a_colour(mode, fill, kind, options, seen):
    sent = saved(Image.new(mode, (16, 16), fill), kind, **options)
    assert shown(sent).getpixel((8, 8)) == near(seen)
    assert keep_or_encode(encode(sent).content) == encode(sent)


@pytest.mark.parametrize(("mode", "clear"), [("P", 0), ("L", 9), ("I;16", 9), ("RGB", (1, 2, 3))])
def test_a_transparent_colour_stays_transparent(mode, clear):
    assert shown(saved(Image.new(mode, (16, 16), clear), transparency=clear)).getpixel((8, 8))[3] == 0


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert shown(saved(flag(), icc_profile=swapped)).getpixel((8, 8)) == near(BLUE)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "MPO"])
def test_an_animation_gives_its_first_frame(kind):
    first, second = (Image.new("RGB", (16, 16), colour) for colour in ("red", "blue"))
    sent = saved(first, kind, save_all=True, append_images=[second])
    assert shown(sent).getpixel((8, 8)) == near(RED)
    assert keep_or_encode(sent) == encode(sent)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG, PNG or WebP"),
        (lambda: saved(flag(), "GIF"), "not a JPEG, PNG or WebP"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC photo.*Export it as a JPEG"),
        (lambda: png().ljust(20 * 2**20 + 1), "at most 20 MB"),
        (lambda: claiming(10_000, 6500), "at most 64 megapixels"),
        (lambda: claiming(60_000, 60_000), "at most 64 megapixels"),
        (lambda: claiming(1, 1_000_000), "pixels on a side"),
    ],
)
def test_the_rest_is_refused_before_it_is_decoded(make, cause, monkeypatch):
    data = make()
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    for read in (encode, keep_or_encode):
        with pytest.raises(Refusal, match=cause):
            read(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("read", [encode, keep_or_encode])
def test_a_file_cut_short_is_refused(kind, read):
    whole = saved(Image.effect_noise((64, 64), 50), kind)
    for length in (14, len(whole) // 2):
        with pytest.raises(Refusal, match="damaged or cut short"):
            read(whole[:length])


@settings(max_examples=60)
@example("WEBP", 148, b"\x01")
@given(st.sampled_from(KINDS), st.integers(0, 700), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_picture_or_a_refusal(kind, place, noise):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    data = bytearray(saved(flag(), kind, exif=exif))
    place %= len(data)
    data[place : place + len(noise)] = noise
    try:
        encoded = keep_or_encode(bytes(data))
    except Refusal:
        return
    assert Image.open(BytesIO(encoded.content)).size == (encoded.width, encoded.height)


@pytest.mark.parametrize("size", [(8192, 6144), (9248, 6936)])
def test_a_phones_largest_photo_is_taken(size):
    assert shown(saved(Image.new("L", size), "JPEG")).size == (1662, 1247)


@pytest.mark.parametrize("add", [PngImagePlugin.PngInfo.add_text, PngImagePlugin.PngInfo.add_itxt])
def test_an_editors_long_history_is_no_damage(add):
    def with_history(megabytes):
        add(metadata := PngImagePlugin.PngInfo(), "XML:com.adobe.xmp", "x" * megabytes * 2**20, zip=True)
        return saved(flag(), "PNG", pnginfo=metadata)

    assert shown(with_history(5)).getpixel((0, 0)) == near(RED)
    with pytest.raises(Refusal, match="over 64 MB of metadata"):
        encode(with_history(65))
