from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator

from campaign import dice
from campaign.explain import explain
from campaign.refusal import Refusal


def between(lowest: int, highest: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


def validate_notation(text: str) -> None:
    try:
        dice.parse(text)
    except Refusal as refusal:
        raise ValidationError(explain(refusal)) from refusal
