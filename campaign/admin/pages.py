"""What the admin's pages share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db.models import Model, QuerySet, TextField
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext

from campaign import journal
from campaign.access.gms import author_of
from campaign.admin.facts import facts_of
from campaign.admin.forms import PageForm, Rejected
from campaign.journal import invariants
from campaign.journal.recorder import AlreadyDone, refuse_repeat
from campaign.models import Campaign
from campaign.models.campaigns import OFFSTAGE
from campaign.models.journalled import Journalled
from campaign.names import fold
from campaign.web.fields import LongText


class Page(admin.ModelAdmin[Any]):
    """Nothing is deleted here, and search ignores accents."""

    actions = None
    # A superuser is not a GM of every campaign, so the site's own pages would often be a 404.
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request)
        if self.model is Campaign:
            return rows
        campaign = "campaign" if hasattr(self.model, "campaign") else "character__campaign"
        return rows.exclude(**{f"{campaign}__key__startswith": OFFSTAGE})

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if words := fold(search_term).split():
            texts = {pk: fold(" ".join(names)) for pk, *names in queryset.values_list("pk", *self.search_fields)}
            queryset = queryset.filter(pk__in=[pk for pk, text in texts.items() if all(w in text for w in words)])
        return queryset, False


class ReadOnlyPage(Page):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class JournalledPage(Page):
    """A form and its inlines are checked and saved under the campaign's lock, as one entry.

    A row is added in two steps, since what it may point to depends on its campaign: `fields_to_add`, then the rest.
    """

    form = PageForm
    formfield_overrides = {TextField: {"form_class": LongText}}
    save_on_top = True
    fields_to_add: tuple[str, ...] = ()
    fixed_fields: tuple[str, ...] = ("campaign",)

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> list[Any]:
        shown = self.fields_to_add if obj is None and self.fields_to_add else self.fields
        return [*(shown or ()), *self.form.declared_fields]

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> tuple[str, ...]:
        return self.fixed_fields if obj else ()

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
        """The last step before the admin announces a success."""
        super().save_related(request, form, formsets, change)
        try:
            invariants.check()
        except invariants.Broken as broken:
            raise Rejected(broken.at_fault, [form, *(row for rows in formsets for row in rows)]) from None

    def after_change(self, row: Journalled) -> None:
        """Called within the entry, if the form or one of its inlines changed anything."""

    def response_add(self, request: HttpRequest, obj: Model, post_url_continue: str | None = None) -> HttpResponse:
        if self.fields_to_add and "_addanother" not in request.POST:
            posted = request.POST.copy()
            posted["_continue"] = "1"
            request.POST = posted  # type: ignore[assignment]
        return super().response_add(request, obj, post_url_continue)

    def campaign_of(self, request: HttpRequest, row: Any) -> Campaign:
        """With no row, that of the one which is being added."""
        if row is None:
            return Campaign.objects.get(pk=request.POST.get("campaign", ""))
        return row if isinstance(row, Campaign) else row.campaign

    def _campaign(self, request: HttpRequest, object_id: str | None) -> Campaign | None:
        """None where the form is bound to fail, or founds a campaign."""
        row = self.get_object(request, unquote(object_id)) if object_id else None
        try:
            return None if object_id and row is None else self.campaign_of(request, row)
        except (ValueError, Campaign.DoesNotExist):
            return None
