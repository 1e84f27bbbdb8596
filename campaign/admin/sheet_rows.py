"""The inlines of a character's page: ratings, carried items and conditions."""

from campaign.admin.inlines import Inline, InlineForm
from campaign.models import Carried, Character, Condition, Gear, Rating, Trait


class SheetRowForm(InlineForm):
    def belong_to(self, parent: Character) -> None:
        self.instance.character = parent
        for name, model in (("trait", Trait), ("gear", Gear)):
            if name in self.fields and self.instance.pk:
                linked = getattr(self.instance, name)
                self.fix(name, linked.pk, linked.name)
            else:
                self.offer(name, model.objects.filter(campaign=parent.campaign_id))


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
