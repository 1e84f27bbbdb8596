from django.utils.translation import get_language, gettext

from campaign.refusal import Refusal
from campaign.stored import Names


def in_reader_language(names: dict[str, str]) -> str:
    return names["fr" if (get_language() or "").startswith("fr") else "en"] or names["en"] or names["fr"]


def explain(refusal: Refusal) -> str:
    """Word the refusal in the reader's language."""
    message = gettext(refusal.message)
    details = {name: in_reader_language(dict(x)) if isinstance(x, Names) else x for name, x in refusal.details.items()}
    return message % details if details else message
