"""What an edit in the admin site changed becomes the facts of its entry."""

from typing import Annotated, Any, Literal

from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.functional import lazy
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Carried, Change, Character, Knowledge, PageKnowledge, Rating, Role, SavedSpell
from campaign.models.declarations import declaration_of
from campaign.models.facts import Facts, Group
from campaign.models.journalled import Values
from campaign.models.named import Named
from campaign.models.spells import spheres_in_words
from campaign.stored import MENTION, KeyOrBlank, Names, Searched, Stored, Words


class Subject(Stored):
    what: Names
    name: Words
    key: Annotated[KeyOrBlank, MENTION] = ""


class FieldEdit(Stored):
    label: Names
    before: Words = ""
    after: Words = ""


class RowEdit(Stored):
    """It has no name where it is the subject itself."""

    name: Annotated[Words | None, Searched()] = None
    action: Literal["added", "changed", "removed"]
    fields: tuple[FieldEdit, ...] = ()


class AdminEdit(Facts):
    KIND, GROUP = "admin", Group.UPKEEP

    subject: Subject
    rows: tuple[RowEdit, ...] = ()


def facts_of(subject: models.Model, changes: list[Change]) -> AdminEdit:
    key = subject.key if isinstance(subject, Character) else ""
    about = Subject(what=_in_each_language(subject._meta.verbose_name), name=_name(subject), key=key)
    return AdminEdit(subject=about, rows=tuple(_row_edit(change, subject) for change in changes))


def _row_edit(change: Change, subject: models.Model) -> RowEdit:
    model = apps.get_model(change.model)
    before, after = change.before or {}, change.after or {}
    row = model._base_manager.get(pk=change.row) if after else model(**before)
    return RowEdit(
        name=None if row == subject else _name(row),
        action="changed" if before and after else "added" if after else "removed",
        fields=tuple(
            _field_edit(row, field, before, after)
            for field in model._meta.concrete_fields
            # Of a new row, only the fields that differ from a blank one are listed.
            if field.attname in after and field.editable and (before or _stands_out(field, after[field.attname]))
        ),
    )


def _stands_out(field: "models.Field[Any, Any]", value: object) -> bool:
    identifies = field.name.startswith("name") or (field.is_relation and (not field.null or field.name == "knower"))
    return not identifies and value != field.get_default()


def _field_edit(row: models.Model, field: "models.Field[Any, Any]", before: Values, after: Values) -> FieldEdit:
    # Notes are too long to quote, and the journal must not carry into a file what the file leaves out.
    file = declaration_of(type(row)).file
    is_quoted = file and field.name not in file.omit and not isinstance(field, models.TextField)
    sides = {"before": before, "after": after} if is_quoted else {}
    shown = {side: _shown(row, field, values[field.attname]) for side, values in sides.items() if values}
    return FieldEdit(label=_in_each_language(field.verbose_name), **shown)


def _shown(row: models.Model, field: "models.Field[Any, Any]", value: object) -> Words:
    if value in (None, ""):
        return "—"
    if isinstance(row, SavedSpell) and isinstance(value, dict):
        traits = row.character.campaign.traits.all()
        return _in_each_language(lazy(lambda: spheres_in_words(value, traits)[: limits.COMMAND], str)())
    if isinstance(field, models.ForeignKey):
        return _name(field.remote_field.model._base_manager.get(pk=value))
    if isinstance(value, bool):
        return _in_each_language(_("yes") if value else _("no"))
    return _in_each_language(dict(field.flatchoices).get(value, value)) if field.choices else str(value)


def _name(row: models.Model) -> Words:
    if isinstance(row, Role):
        return _in_each_language(format_lazy(_("{name} in the cast"), name=row))
    if isinstance(row, Knowledge | PageKnowledge):
        return _in_each_language(format_lazy(_("Known to {name}"), name=row) if row.knower else _("Known to everyone"))
    if isinstance(row, SavedSpell):
        return f"{row.character} · {row}"
    named = row.trait if isinstance(row, Rating) else row.gear if isinstance(row, Carried) else row
    return Names(**named.names) if isinstance(named, Named) else str(named)


def _in_each_language(lazy_text: object) -> Names:
    words = {}
    for code, _language in settings.LANGUAGES:
        with translation.override(code):
            words[code] = str(lazy_text)
    return Names(**words)
