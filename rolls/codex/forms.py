from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign, Page
from campaign.pictures.forms import PictureField
from campaign.web.fields import form_field
from rolls.scenes.forms import Illustrated


class PageForm(Illustrated):
    title = form_field(Page, "title")
    kind = form_field(Page, "kind")
    needs = form_field(Page, "needs")
    text = form_field(
        Page,
        "text",
        help_text=_("Markdown. Type [[ to link to a name. Players never read what stands between %% and %%."),
    )
    aliases = form_field(Page, "aliases", help_text=_("One on each line. Links find the page by these too."))

    def __init__(self, page: Page, data: QueryDict | None = None) -> None:
        super().__init__(page, page.campaign, data)
        self.fields["text" if page.title else "title"].widget.attrs["autofocus"] = True


class OnOffForm(forms.Form):
    on = forms.BooleanField(required=False)


class AttachmentForm(forms.Form):
    name = forms.CharField(required=False)

    def __init__(self, campaign: Campaign, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["picture"] = PictureField(campaign, required=True)
