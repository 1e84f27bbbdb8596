"""What an edit in the admin site changed, as the facts of its entry."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from campaign.journal.recorder import Facts
from campaign.models import Carried, Change, Character, Rating
from campaign.models.named import Named

Words = dict[str, str] | str


def facts_of(subject: models.Model, changes: list[Change]) -> Facts:
    about: Facts = {"what": _in_each_language(subject._meta.verbose_name), "name": _name(subject)}
    if isinstance(subject, Character):
        about["key"] = subject.key
    return {"subject": about, "rows": [_row_facts(change, subject) for change in changes]}


def _row_facts(change: Change, subject: models.Model) -> Facts:
    model = apps.get_model(change.model)
    before, after = change.before or {}, change.after or {}
    row = model._base_manager.get(pk=change.row) if after else model(**before)
    fields = [
        _field_facts(field, before, after)
        for field in model._meta.concrete_fields
        # A new row is told by what sets it apart from a blank one.
        if field.attname in after and field.editable and (before or _stands_out(field, after[field.attname]))
    ]
    return {
        "name": None if row == subject else _name(row),
        "action": "changed" if before and after else "added" if after else "removed",
        "fields": fields,
    }


def _stands_out(field: "models.Field[Any, Any]", value: object) -> bool:
    identifies = field.name.startswith("name") or (field.is_relation and not field.null)
    return not identifies and value != field.get_default()


def _field_facts(field: "models.Field[Any, Any]", before: Facts, after: Facts) -> Facts:
    facts: Facts = {"label": _in_each_language(field.verbose_name)}
    # Notes are too long to quote.
    if not isinstance(field, models.TextField):
        sides = {"before": before, "after": after}
        facts |= {side: _shown(field, values[field.attname]) for side, values in sides.items() if values}
    return facts


def _shown(field: "models.Field[Any, Any]", value: object) -> Words:
    if value in (None, ""):
        return "—"
    if isinstance(field, models.ForeignKey):
        return _name(field.remote_field.model._base_manager.get(pk=value))
    if isinstance(value, bool):
        return _in_each_language(_("yes") if value else _("no"))
    return _in_each_language(dict(field.flatchoices).get(value, value)) if field.choices else str(value)


def _name(row: models.Model) -> Words:
    named = row.trait if isinstance(row, Rating) else row.gear if isinstance(row, Carried) else row
    return named.names if isinstance(named, Named) else str(named)


def _in_each_language(lazy_text: object) -> dict[str, str]:
    words = {}
    for code, _language in settings.LANGUAGES:
        with translation.override(code):
            words[code] = str(lazy_text)
    return words
