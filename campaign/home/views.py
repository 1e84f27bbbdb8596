"""The home page lists a GM's campaigns, and leads to a new one and to the newest backup."""

from collections import Counter
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaign import limits
from campaign.access.seats import COOKIE_SECONDS, held_seats
from campaign.hosting.backups import snapshots, sqlite_files
from campaign.models import Campaign, Entry
from campaign.models.facts import Group, kinds_in
from campaign.names import sort_key
from campaign.sheets.new_campaign import found_campaign, founding_key
from campaign.starters import PRESETS
from campaign.web.downloads import file_attachment
from campaign.web.page_forms import posted

DOUBLE_CLICK = timedelta(seconds=10)
# A server that can make backups makes one each day.
OVERDUE = timedelta(days=2)
# These are the entries that mean an evening of play, rather than its preparation.
PLAY = (Group.ROLLS, Group.ATTACKS, Group.ANSWERS)


class CampaignForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME, widget=forms.TextInput({"autofocus": True}))
    system = forms.ChoiceField(choices=lambda: [(key, key) for key in PRESETS], initial=lambda: next(iter(PRESETS)))
    budget = forms.BooleanField(
        label=_("Give new characters a budget"),
        help_text=_("It counts their dots, and warns you. You can edit or remove it."),
        required=False,
        initial=True,
    )
    presets = PRESETS


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        seats = held_seats(request)
        return render(request, "seats/held.html", {"seats": seats}) if seats else redirect_to_login(request.path)
    listed = Q(characters__archived=False, characters__copy_of=None)
    kinds = [kind for group in PLAY for kind in kinds_in(group)]
    played = Entry.objects.filter(campaign=OuterRef("pk"), kind__in=kinds).order_by("-pk")
    campaigns = Campaign.objects.filter(members__user=request.user.pk).annotate(
        sheets=Count("characters", filter=listed), last_played=Subquery(played.values("created")[:1])
    )
    context = {
        "campaigns": sorted(campaigns, key=lambda each: (sort_key(each.name), each.pk)),
        # An imported campaign has its original's name and figures: only its age tells it apart.
        "namesakes": {name for name, count in Counter(each.name for each in campaigns).items() if count > 1},
        "a_minute_ago": timezone.now() - timedelta(minutes=1),
    }
    return render(request, "home/home.html", context | (_backups() if request.user.is_superuser else {}))


def _backups() -> dict[str, Any]:
    if sqlite_files.live_file() is None:
        return {"on_postgresql": True}
    newest = next((each for each in reversed(snapshots.dated()) if each.path.suffix == ".sqlite3"), None)
    return {"backup": newest, "backup_is_overdue": newest and timezone.now() - newest.made > OVERDUE}


@login_required
@require_safe
def newest_backup(request: HttpRequest) -> HttpResponseBase:
    """It holds every campaign and account, so only the server's owner gets it."""
    if not (request.user.is_superuser and (backup := _backups().get("backup"))):
        raise Http404
    return file_attachment(backup.path, backup.path.name, "application/vnd.sqlite3")


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))
    if not form.is_valid():
        return render(request, "home/new_campaign.html", {"form": form})
    return redirect(_found_once(cast("User", request.user), request.POST.get("token", ""), **form.cleaned_data))


@transaction.atomic
def _found_once(owner: User, token: str, name: str, system: str, budget: bool) -> Campaign:
    """A form sent twice is known by its token or, where a script gave none, by its content."""
    User.objects.select_for_update().get(pk=owner.pk)
    key = founding_key(owner, token, f"{system} {name}".encode())
    just_made = Q(name=name, system=PRESETS[system].system, created__gt=timezone.now() - DOUBLE_CLICK)
    same = Q(key=key) if token else just_made
    made = Campaign.objects.filter(same, members__user=owner).first()
    return made or found_campaign(owner, name, system, key, with_budget=budget)


@never_cache
@require_safe
def keep(request: HttpRequest) -> HttpResponse:
    """Set again the language and theme cookies: Safari drops a script's after a week, but not a server's."""
    response = HttpResponse(status=204)
    choices = {settings.LANGUAGE_COOKIE_NAME: list(dict(settings.LANGUAGES)), "paravent_theme": ["dark", "light"]}
    for name, allowed in choices.items():
        if (value := request.COOKIES.get(name, "")) in allowed:
            response.set_cookie(name, value, COOKIE_SECONDS, samesite="Lax")
    return response
