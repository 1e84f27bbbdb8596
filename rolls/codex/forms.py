from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Page
from campaign.web.fields import form_field
from rolls.scenes.forms import Illustrated


class PageForm(Illustrated):
    title = form_field(Page, "title")
    kind = form_field(Page, "kind")
    needs = form_field(Page, "needs")
    closed = form_field(Page, "closed")
    text = form_field(Page, "text")
    aliases = form_field(Page, "aliases", help_text=_("One on each line. Links find the page by these too."))

    def __init__(self, page: Page, data: QueryDict | None = None) -> None:
        super().__init__(page, page.campaign, data)
