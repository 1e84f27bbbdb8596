"""Pictures in a campaign file: those that a row shows, each in Base64 on a line of its own."""

from base64 import b64decode, b64encode
from string import whitespace

from campaign.models import Picture
from campaign.pictures.encoding import Encoded, keep_or_encode
from campaign.pictures.store import content_of
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file.faults import Misfit, Step
from rolls.campaign_file.rows import Part


def written(picture: Picture) -> Part:
    return {"key": picture.key, "content": b64encode(content_of(picture) or b"").decode()}


def read(content: str, *path: Step) -> Encoded:
    """Checked as an upload is: a file may have been edited by anyone."""
    try:
        # Base64 tools break their output into lines.
        data = b64decode(content.encode("ascii").translate(None, whitespace.encode()), validate=True)
    except ValueError:
        raise Misfit(Refusal(gettext_noop("A picture in Base64 is expected here.")), *path) from None
    try:
        return keep_or_encode(data)
    except Refusal as refusal:
        raise Misfit(refusal, *path) from None
