from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign import features
from campaign.admin.forms import PageForm
from campaign.admin.pages import JournalledPage
from campaign.models import Trait
from rolls.house_rules.services import INITIATIVE
from rolls.models import Fight, HouseRules, Task
from rolls.models.house_rules import RULES


class HouseRulesForm(PageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            kinds = (Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL)
            for name in INITIATIVE:
                self.offer(name, Trait.objects.filter(campaign=self.instance.campaign_id, kind__in=kinds))


@admin.register(HouseRules)
class HouseRulesPage(JournalledPage):
    form = HouseRulesForm
    list_display = ("campaign", "tens", "ones", "botch", "players_roll")
    list_filter = ("campaign__system",)
    search_fields = ("campaign__name",)
    fields_to_add = ("campaign",)
    fields = ("campaign", *RULES)

    def save_model(self, request: HttpRequest, obj: HouseRules, form: Any, change: bool) -> None:
        if not change:
            obj.players_roll = HouseRules.of(obj.campaign).players_roll
        obj.save()


class FightForm(PageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.limit("scene", self.instance.campaign.scenes.all())


@admin.register(Fight)
class FightPage(JournalledPage):
    """Only the scene of a prepared fight can be changed here. The rest belongs to play."""

    form = FightForm
    list_display = ("title", "campaign", "scene", "status", "round_number")
    list_filter = ("campaign", "status")
    search_fields = ("name", "campaign__name")
    list_select_related = ("campaign", "scene")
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


@admin.register(Task)
class TaskPage(JournalledPage):
    """The roll that "Continue" repeats belongs to play."""

    list_display = ("name", "campaign", "progress", "total", "secret", "put_away")
    list_filter = ("campaign", "put_away", "secret")
    search_fields = ("name", "campaign__name")
    ordering = ("campaign", "put_away", "pk")
    fields = ("campaign", "name", "progress", "total", "rolls", "most_rolls", "secret", "botched", "put_away")


features.load("admin")
