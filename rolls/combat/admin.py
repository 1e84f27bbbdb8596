from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.admin.pages import JournalledPage
from rolls.models import Fight


@admin.register(Fight)
class FightPage(JournalledPage):
    """Only the scene of a prepared fight can be changed here. The rest belongs to play."""

    search_fields = ("name", "campaign__name")
    fixed_fields = ("name", "campaign", "status", "round_number", "beats")
    fields = (*fixed_fields, "scene")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return (obj is None or obj.status == Fight.Status.PREPARED) and super().has_change_permission(request, obj)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return super().get_fields(request, obj) if self.has_change_permission(request, obj) else [*self.fixed_fields]

    @admin.display(description=_("name"), ordering="name")
    def title(self, fight: Fight) -> str:
        return str(fight)

    @admin.display(description=_("round"))
    def round_number(self, fight: Fight) -> int | None:
        return fight.order.round if fight.state else None

    @admin.display(description=_("initiative"))
    def beats(self, fight: Fight) -> SafeString:
        names = dict(fight.campaign.characters.values_list("key", "name"))
        beats = ((score, ", ".join(names.get(f.key, f.key) for f in beat)) for score, beat in fight.order.beats)
        return format_html_join("", "<div><b>{}</b> {}</div>", beats)
