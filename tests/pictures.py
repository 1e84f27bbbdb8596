"""Pictures for tests."""

from io import BytesIO

from PIL import Image

from campaign.pictures.store import add_picture


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def png(colour="red", size=(48, 32)):
    return saved(Image.new("RGB", size, colour))


def picture_in(campaign, colour="red", size=(48, 32)):
    """The same colour and size give the same picture."""
    return add_picture(campaign, png(colour, size))
