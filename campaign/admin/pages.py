"""The admin's pages are built from the models' declarations. A subclass adds what is particular to one model."""

# The stubs make class variables of the options, which Django reads from the instance.
# mypy: disable-error-code="misc"

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db.models import BooleanField, CharField, JSONField, Model, QuerySet, TextField
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext

from campaign import journal
from campaign.access.gms import author_of
from campaign.admin.facts import facts_of
from campaign.admin.forms import AdminPageForm, JournalledFormSet, Rejected, RowForm
from campaign.journal import invariants
from campaign.journal.recorder import AlreadyDone, refuse_repeat
from campaign.models import Campaign
from campaign.models.campaigns import OFFSTAGE
from campaign.models.declarations import (
    InAdmin,
    campaign_of,
    declaration_of,
    declared_models,
    links_of,
    path_to_campaign,
)
from campaign.models.journalled import Journalled
from campaign.names import fold
from campaign.web.fields import LongText


class BasePage(admin.ModelAdmin[Any]):
    """Nothing is deleted here, and search ignores accents."""

    actions = None
    # A superuser is not a GM of every campaign, so the site's own pages would often be a 404.
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request)
        if self.model is Campaign:
            return rows
        return rows.exclude(**{f"{path_to_campaign(self.model)}__key__startswith": OFFSTAGE})

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if words := fold(search_term).split():
            texts = {pk: fold(" ".join(names)) for pk, *names in queryset.values_list("pk", *self.search_fields)}
            queryset = queryset.filter(pk__in=[pk for pk, text in texts.items() if all(w in text for w in words)])
        return queryset, False


class Inline(admin.TabularInline[Any, Any]):
    form: Any = RowForm
    formset = JournalledFormSet
    formfield_overrides = {TextField: {"form_class": LongText, "widget": forms.Textarea({"rows": 2, "cols": 30})}}
    extra = 0

    def __init__(self, parent_model: Any, admin_site: admin.AdminSite) -> None:
        super().__init__(parent_model, admin_site)
        declared = _declared(self.model)
        self.fk_name, self.fields, self.ordering = declared.inside, [*declared.columns], _ordering(self.model)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related(*links_of(self.model))


class JournalledPage(BasePage):
    """A form and its inlines are checked and saved under the campaign's lock, as one entry.

    A row with links or inlines is added in two steps, since what they offer depends on its campaign.
    """

    form = AdminPageForm
    formfield_overrides = {TextField: {"form_class": LongText}}
    save_on_top = True
    # The first step asks for these fields too, beside those that have no default.
    also_to_add: tuple[str, ...] = ()
    # These cannot change once the row exists, and nor can its owner.
    fixed_fields: tuple[str, ...] = ()

    def __init__(self, model: Any, admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        self._owner, self.list_display = declaration_of(model).owner, list(_declared(model).columns)
        campaign = [path_to_campaign(model)] if self._owner else []
        listed = [field for name in self.list_display for field in model._meta.fields if field.name == name]
        self.list_filter = self.list_filter or [
            *campaign,
            *(each.name for each in listed if each.choices or isinstance(each, BooleanField)),
        ]
        self.list_select_related = [*campaign, *(each.name for each in listed if each.is_relation)]
        names = [each.name for each in listed if isinstance(each, CharField) and not each.choices]
        self.search_fields = self.search_fields or [*names, *(f"{path}__name" for path in campaign)]
        self.ordering = [*campaign, *_ordering(model)]

        written_out = {inline.model for inline in self.inlines}
        self.inlines = [
            *self.inlines,
            *(type("Inline", (Inline,), {"model": each}) for each in _inside(model) if each not in written_out),
        ]
        editable = [
            field
            for field in model._meta.fields
            if field.editable and not field.primary_key and not isinstance(field, JSONField)
        ]
        required = [field.name for field in editable if not (field.blank or field.has_default())]
        first = [*sorted(required, key=lambda name: name != self._owner), *self.also_to_add]
        others = sorted(
            (field.name for field in editable if field.name not in first), key=lambda name: name == "retired"
        )
        self.fields = self.fields or [*first, *others]
        has_links = any(field.is_relation and field.name != self._owner for field in editable)
        self._first_step = first if has_links or self.inlines or self._owner not in ("", "campaign") else []

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> list[Any]:
        return [
            *(self._first_step if obj is None and self._first_step else self.fields or ()),
            *self.form.declared_fields,
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> tuple[str, ...]:
        return (*filter(None, [self._owner]), *self.fixed_fields) if obj else ()

    def get_inlines(self, request: HttpRequest, obj: Model | None) -> list[Any]:
        return list(self.inlines) if obj else []

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: dict[str, Any] | None = None,
    ) -> HttpResponse:
        view = partial(super().changeform_view, request, object_id, form_url, extra_context)
        campaign = self._campaign(request, object_id) if request.method == "POST" else None
        if campaign is None:
            return view()
        try:
            return self._recorded(view, request, campaign, object_id)
        except Rejected as rejected:
            with rejected.shown():
                return view()
        except AlreadyDone:
            messages.warning(request, gettext("This form was already saved once, so it was not saved again."))
            return HttpResponseRedirect(request.get_full_path())

    def _recorded(
        self, view: Callable[[], HttpResponse], request: HttpRequest, campaign: Campaign, object_id: str | None
    ) -> HttpResponse:
        author = author_of(request, campaign)
        with journal.record(author) as recording:
            refuse_repeat(author)
            response = view()
            on_page = {each.model._meta.label_lower for each in (self, *self.inlines)}
            if changes := [change for change in recording.changes if change.model in on_page]:
                subject = self.model._base_manager.get(pk=unquote(object_id) if object_id else changes[0].row)
                recording.facts = facts_of(subject, changes)
                self.after_change(subject)
            recording.discard_if_unchanged()
        return response

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """This is the last step before the admin announces a success."""
        super().save_related(request, form, formsets, change)
        try:
            invariants.check()
        except invariants.Broken as broken:
            raise Rejected(broken.at_fault, [form, *(row for rows in formsets for row in rows)]) from None

    def after_change(self, row: Journalled) -> None:
        """It is called within the entry, if the form or one of its inlines changed anything."""

    def response_add(self, request: HttpRequest, obj: Model, post_url_continue: str | None = None) -> HttpResponse:
        if self._first_step and "_addanother" not in request.POST:
            posted = request.POST.copy()
            posted["_continue"] = "1"
            request.POST = posted  # type: ignore[assignment]
        return super().response_add(request, obj, post_url_continue)

    def _campaign(self, request: HttpRequest, object_id: str | None) -> Campaign | None:
        """Return None where the form is bound to fail, or founds a campaign."""
        row = self.get_object(request, unquote(object_id)) if object_id else None
        if self._owner and not object_id:
            with suppress(ValueError):
                row = links_of(self.model)[self._owner].objects.filter(pk=request.POST.get(self._owner, "")).first()
        return Campaign.objects.filter(pk=campaign_of(row).pk).first() if row else None


def register_the_rest() -> None:
    """Give its pages to each model that declares some and has no subclass of its own."""
    for model, declared in declared_models().items():
        if declared.admin and not declared.admin.inside and not admin.site.is_registered(model):
            admin.site.register(model, JournalledPage)


def _declared(model: type[Model]) -> InAdmin:
    return declaration_of(model).admin or InAdmin()


def _inside(parent: type[Model]) -> list[type[Model]]:
    return [model for model in declared_models() if links_of(model).get(_declared(model).inside) is parent]


def _ordering(model: type[Model]) -> list[Any]:
    return [*_declared(model).sorted_by, *(model._meta.ordering or ["pk"])]
