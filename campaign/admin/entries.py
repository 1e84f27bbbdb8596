from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.admin.pages import ReadOnlyPage
from campaign.journal.as_text import headline, lines_of
from campaign.models import Entry
from campaign.text.words import words_of


@admin.register(Entry)
class EntryPage(ReadOnlyPage):
    list_display = ("first_line", "campaign", "kind", "actor", "created", "is_standing")
    list_filter = ("campaign", "kind", "created")
    search_fields = ("facts_index",)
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
