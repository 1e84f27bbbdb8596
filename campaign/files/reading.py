"""Reading a file of sheets, whatever its format."""

from campaign.files.drafts import Reading
from campaign.files.vocabulary import Vocabulary
from campaign.refusal import Refusal, gettext_noop


def read_sheets(data: bytes, filename: str, vocabulary: Vocabulary) -> Reading:
    """Raises a `Refusal` that names the place and the cause."""
    raise Refusal(gettext_noop("No sheet was found in “%(file)s”."), file=filename)
