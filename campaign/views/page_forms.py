"""What the pages with an ordinary, whole-page form share."""

from dataclasses import replace
from hashlib import sha256

from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from campaign.accounts.access import author_of
from campaign.journal import Author
from campaign.models import Campaign
from campaign.views.responses import REFUSED


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_author(request: HttpRequest, campaign: Campaign, name: str = "") -> Author:
    """After the Back button a form still holds its used token, so only the same content counts as the same act."""
    author = author_of(request, campaign, name)
    return replace(author, token=sha256(request.POST.urlencode().encode()).hexdigest()) if author.token else author


def status_of(form: BaseForm) -> int:
    return REFUSED if form.errors else 200
