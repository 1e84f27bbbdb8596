"""Single fields are checked here, for values that came through no form. What spans fields is in `invariants`."""

from django.core.exceptions import ValidationError
from django.db.models import Model, TextField

from campaign.refusal import Invalid, Problems, Refusal, gettext_noop


def require(problems: Problems) -> None:
    if problems:
        raise Invalid(problems)


def field_problems(row: Model) -> Problems:
    """Return what the model's own validators say."""
    try:
        row.clean_fields(exclude=[field.name for field in row._meta.fields if field.is_relation])
    except ValidationError as error:
        return {name: Refusal("%(problem)s", problem=found[0]) for name, found in error.message_dict.items()}
    # Django leaves the length of a long text to forms.
    too_long = gettext_noop("A note holds at most %(limit)s characters.")
    return {
        field.name: Refusal(too_long, limit=field.max_length)
        for field in row._meta.fields
        if isinstance(field, TextField) and field.max_length and len(getattr(row, field.name)) > field.max_length
    }
