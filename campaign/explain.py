from django.utils.translation import gettext

from campaign.refusal import Refusal


def explain(refusal: Refusal) -> str:
    """The refusal in the reader's language."""
    message = gettext(refusal.message)
    return message % refusal.details if refusal.details else message
