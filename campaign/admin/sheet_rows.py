"""The inlines of a character's page: ratings, carried items, conditions and the lines of its lists."""

from django import forms
from django.db.models import TextField

from campaign.admin.inlines import Inline, InlineForm
from campaign.models import Carried, Character, Condition, Gear, Heading, Line, Rating, Trait
from campaign.web.fields import LongText


class SheetRowForm(InlineForm):
    maximums = {"current": "value"}

    def belong_to(self, parent: Character) -> None:
        self.instance.character = parent
        for name, model in (("trait", Trait), ("gear", Gear)):
            if name in self.fields and self.instance.pk:
                linked = getattr(self.instance, name)
                self.fix(name, linked.pk, linked.name)
            else:
                self.offer(name, model.objects.filter(campaign=parent.campaign_id))
        self.offer("heading", Heading.objects.filter(campaign=parent.campaign_id))


class SheetInline(Inline):
    form = SheetRowForm
    links: tuple[str, ...] = ("character",)


class RatingInline(SheetInline):
    model = Rating
    fields = ("trait", "value", "current", "speciality")
    links = ("character", "trait")
    ordering = ("trait__order", "pk")


class CarriedInline(SheetInline):
    model = Carried
    fields = ("gear", "readied")
    links = ("character", "gear")


class ConditionInline(SheetInline):
    model = Condition
    fields = ("name", "modifier", "against", "rounds", "until")


class LineInline(SheetInline):
    model = Line
    fields = ("heading", "name", "number", "note", "gm_only")
    formfield_overrides = {TextField: {"form_class": LongText, "widget": forms.Textarea({"rows": 2, "cols": 30})}}
