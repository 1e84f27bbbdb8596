from django.utils.translation import gettext

from campaign.models.named import in_reader_language
from campaign.refusal import Refusal
from campaign.stored import Names


def explain(refusal: Refusal) -> str:
    """The refusal in the reader's language."""
    message = gettext(refusal.message)
    details = {name: in_reader_language(dict(x)) if isinstance(x, Names) else x for name, x in refusal.details.items()}
    return message % details if details else message
