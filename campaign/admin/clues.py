from typing import Any

from django import forms
from django.contrib import admin
from django.db.models.fields import BLANK_CHOICE_DASH
from django.utils.translation import gettext_lazy as _

from campaign.admin.forms import RowForm
from campaign.admin.pages import Inline, JournalledPage
from campaign.models import Clue, Knowledge, Page, PageKnowledge

_EVERYONE = "all"


class KnowledgeForm(RowForm):
    # Everyone is a choice of its own: a row that is left blank is not saved.
    knower = forms.TypedChoiceField(label=_("Known to"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        row, field = self.instance, self.fields["knower"]
        assert isinstance(field, forms.TypedChoiceField)
        knowers = [row.knower] if row.pk else [None, *row.campaign.characters.filter(is_player=True, archived=False)]
        by_choice = {str(knower.pk) if knower else _EVERYONE: knower for knower in knowers}
        choices = [(choice, knower or _("Everyone")) for choice, knower in by_choice.items()]
        field.coerce, field.choices = by_choice.get, [*BLANK_CHOICE_DASH, *choices]
        if row.pk:
            self.fix("knower", *choices[0])


class KnowledgeInline(Inline):
    model = Knowledge
    form = KnowledgeForm


@admin.register(Clue)
class CluePage(JournalledPage):
    inlines = (KnowledgeInline,)


class PageKnowledgeInline(KnowledgeInline):
    model = PageKnowledge  # type: ignore[assignment]


@admin.register(Page)
class CodexPage(JournalledPage):
    inlines = (PageKnowledgeInline,)
