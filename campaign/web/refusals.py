from django.forms import BaseForm

from campaign.explain import explain
from campaign.refusal import Invalid, Refusal

_ONE_NAME_FIELD = {"name_fr": "name", "name_en": "name"}


def show_refusal(form: BaseForm, refusal: Refusal) -> None:
    """Put each problem beside its field, or on top where the form has no such field."""
    problems = refusal.problems if isinstance(refusal, Invalid) else {"": refusal}
    for name, problem in {_ONE_NAME_FIELD.get(name, name): problem for name, problem in problems.items()}.items():
        form.add_error(name if name in form.fields else None, explain(problem))


def first_error(form: BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    label = form.fields[name].label if name in form.fields else None
    return f"{label} – {errors[0]}" if label else str(errors[0])
