"""Entries and pictures are only read here. The page of a scene, a clue or a character takes a new picture."""

from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.admin.pages import BasePage
from campaign.journal.as_text import headline, lines_of
from campaign.models import Campaign, Entry, Picture
from campaign.models.facts import kinds
from campaign.pictures.views import receive, serve, takes_picture
from campaign.text.words import words_of


class ReadOnlyPage(BasePage):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(Picture)
class PicturePage(ReadOnlyPage):
    list_display = ("__str__", "thumbnail", "campaign", "sent")
    list_filter = ("campaign",)
    ordering = ("-pk",)
    fields = ("thumbnail", "campaign", "width", "height", "sent")

    @admin.display(description=_("Preview"))
    def thumbnail(self, picture: Picture) -> SafeString:
        address = reverse("admin:picture", args=[picture.key])
        return format_html(
            '<a href="{0}"><img class="thumbnail" src="{0}" alt="{1}" loading="lazy"></a>', address, picture
        )

    def get_urls(self) -> list[URLPattern]:
        """It has addresses of its own, since a superuser is not a GM of every campaign."""
        guarded = self.admin_site.admin_view
        return [
            path("content/<slug:key>/", guarded(_picture, cacheable=True), name="picture"),
            path("upload/<slug:campaign_key>/", guarded(_upload), name="upload_picture"),
            *super().get_urls(),
        ]


def _picture(request: HttpRequest, key: str) -> HttpResponseBase:
    return serve(request, Picture.objects.filter(key=key).first())


@takes_picture
def _upload(request: HttpRequest, campaign_key: str) -> HttpResponseBase:
    return receive(request, get_object_or_404(Campaign, key=campaign_key))


class KindFilter(admin.SimpleListFilter):
    """Django's own would read every entry to list their kinds."""

    title, parameter_name = _("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, kind) for kind in kinds()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


@admin.register(Entry)
class EntryPage(ReadOnlyPage):
    list_display = ("first_line", "campaign", "kind", "actor", "created", "is_standing")
    list_filter = ("campaign", KindFilter, "created")
    search_fields = ("facts_index",)
    list_per_page, show_full_result_count = 30, False
    fields = ("reading", "campaign", "kind", "actor", "created", "is_standing")

    @admin.display(description=_("journal entry"))
    def first_line(self, entry: Entry) -> str:
        return headline(entry.for_gm)

    @admin.display(description=_("journal entry"))
    def reading(self, entry: Entry) -> SafeString:
        return render_to_string("admin/entry_lines.html", {"lines": lines_of(entry.for_gm)})

    @admin.display(description=_("not undone"), boolean=True)
    def is_standing(self, entry: Entry) -> bool:
        return entry.stands

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """The index is already folded, so the database can do it."""
        for word in words_of(search_term):
            queryset = queryset.filter(facts_index__contains=word)
        return queryset, False
