"""A page that starts a heavy job, shows its progress at `?job=…`, and answers with its outcome."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import file_digest, sha256
from io import BytesIO
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from campaign import limits
from campaign.access.gms import gm_view
from campaign.accounts.services import is_owner
from campaign.explain import explain
from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort
from campaign.journal import AlreadyDone
from campaign.journal.invariants import to_mend
from campaign.models import Campaign
from campaign.names import fold
from campaign.refusal import Refusal
from campaign.sheets.new_campaign import founding_key
from campaign.web.downloads import attachment, file_attachment
from campaign.web.page_forms import posted, status_of
from campaign.web.responses import REFUSED
from campaign.web.uploads import takes_upload
from rolls.campaign_file import job_files, jobs
from rolls.campaign_file.deletion import erasing, withdraw
from rolls.campaign_file.exports import exporting, filename_of
from rolls.campaign_file.imports import importing
from rolls.campaign_file.jobs import Outcome
from rolls.campaign_file.parser import TOO_LARGE, require_size
from rolls.campaign_file.steps import Steps, finish

# A job that ends within this time needs no page of its own.
PATIENCE_SECONDS = 2.0
# A campaign is deleted once, so its job needs no name of its own.
_DELETION = "1"
_JSON = "application/json"
Answer = Callable[[Outcome], HttpResponseBase]
Writing = Callable[[Campaign, IO[bytes]], Steps[Refusal | None]]

logger = logging.getLogger(__name__)


class CampaignFileForm(forms.Form):
    file = forms.FileField(error_messages={"required": _("Choose a file."), "empty": _("This file is empty.")})


class DeletionForm(forms.Form):
    name = forms.CharField(
        label=_("To confirm, type the campaign's name"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        self.campaign = campaign

    def clean_name(self) -> str:
        if fold(self.cleaned_data["name"]) != fold(self.campaign.name):
            raise forms.ValidationError(gettext("That is not this campaign's name. Nothing was deleted."))
        return self.campaign.name


def run(request: HttpRequest, job: str, steps: Steps[Outcome], answer: Answer) -> HttpResponseBase:
    """Asked again while it runs, the same `job` is not started twice. A script waits, since it cannot read progress."""
    if is_script(request):
        return answer(finish(jobs.paced(steps)))
    outcome = jobs.start(_name(request, job), steps, PATIENCE_SECONDS)
    return redirect(f"{request.path}?job={job}") if outcome is None else answer(outcome)


def is_script(request: HttpRequest) -> bool:
    return "text/html" not in request.headers.get("Accept", "")


def follow(request: HttpRequest, title: str, answer: Answer, journal: str = "") -> HttpResponseBase:
    """A job that keeps what it has done when it is cut short gives the address of the `journal` that says so."""
    state = jobs.state_of(_name(request, request.GET["job"]))
    context = {"title": title, "state": state, "journal": journal}
    response: HttpResponseBase
    if "HX-Request" in request.headers:
        response = render(request, "campaign_file/job.html#percent", context)
        if not state.running:
            response = HttpResponseClientRefresh()
    elif state.outcome is None:
        response = render(request, "campaign_file/job.html", context, status=200 if state.running else 404)
    else:
        response = answer(state.outcome)
    add_never_cache_headers(response)
    return response


def _name(request: HttpRequest, job: str) -> str:
    """Only the account that started a job finds it, and only at the same address."""
    return sha256(ascii((request.user.pk, request.path, job)).encode()).hexdigest()[:32]


@gm_view
@require_safe
def download(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    return offer(request, campaign, gettext("Export the campaign"), filename_of(campaign), _JSON, exporting)


def offer(
    request: HttpRequest, campaign: Campaign, title: str, name: str, content_type: str, writing: Writing
) -> HttpResponseBase:
    """Write a file of this name as a job, and answer with its download."""
    answer = partial(_exported, request, campaign, title, name, content_type)
    if "job" in request.GET:
        return follow(request, title, answer)
    try:
        return run(request, str(campaign.revision), _export(campaign, writing), answer)
    except OSError:
        # On a full disk, this is the way to rescue a campaign with no terminal.
        finish(writing(campaign, output := BytesIO()))
        return attachment(HttpResponse(output.getvalue()), name, content_type)


def _export(campaign: Campaign, writing: Writing) -> Steps[Outcome]:
    path = job_files.new_export(campaign)
    try:
        with job_files.SteadyFile(path.open("x+b", buffering=0)) as output:
            obstacle = yield from writing(campaign, output)
        return {"file": job_files.keep_export(campaign, path).name, "obstacle": obstacle and explain(obstacle)}
    except Refusal:
        return {}
    finally:
        path.unlink(missing_ok=True)


def _exported(
    request: HttpRequest, campaign: Campaign, title: str, name: str, content_type: str, outcome: Outcome
) -> HttpResponseBase:
    if not (outcome and (path := job_files.folder() / outcome["file"]).exists()):
        raise Http404
    job, obstacle = request.GET.get("job"), outcome["obstacle"]
    if "anyway" in request.GET or not (job or obstacle):
        return file_attachment(path, name, content_type, once=is_script(request))
    query = request.GET.copy()
    query["anyway"] = "1"
    address = f"?{query.urlencode()}"
    context = {"campaign": campaign, "title": title, "obstacle": obstacle, "address": address}
    response = render(request, "campaign_file/exported.html", context)
    if not obstacle:
        response["Refresh"] = f"0; url={address}"
    return response


@login_required
@takes_upload(limits.CAMPAIGN_FILE_MB, TOO_LARGE)
def upload(request: HttpRequest) -> HttpResponseBase:
    if "job" in request.GET:
        return follow(request, gettext("Import a campaign"), partial(_imported, request))
    form = CampaignFileForm(posted(request), request.FILES or None)
    if not form.is_valid():
        return _import_page(request, str(form.errors["file"][0]) if form.errors else "")
    file, owner = form.cleaned_data["file"], cast("User", request.user)
    key = founding_key(owner, request.POST.get("token", ""), file_digest(file.file, "sha256").digest())
    return run(request, key, _import(owner, file, key), partial(_imported, request))


def _import(owner: User, upload: Any, key: str) -> Steps[Outcome]:
    try:
        require_size(upload.size)
        # The upload goes with its request, which may end after the first step.
        with (
            TemporaryFile(dir=job_files.folder(), buffering=0) as raw,
            job_files.SteadyFile(raw) as file,
            suppress(AlreadyDone),
        ):
            upload.seek(0)
            copyfileobj(upload, file)
            yield from importing(owner, file, key=key)
    except Refusal as refusal:
        return {"refusal": explain(refusal)}
    return {"key": key, "to_mend": any(map(to_mend, Campaign.objects.filter(key=key)))}


def _imported(request: HttpRequest, outcome: Outcome) -> HttpResponse:
    if "refusal" in outcome:
        return _import_page(request, outcome["refusal"])
    messages.success(request, gettext("The campaign is imported. Its players need new invitations."))
    if outcome["to_mend"]:
        messages.warning(request, gettext("Some of it breaks a rule. The Sheets page lists what to mend."))
    return redirect("screen", outcome["key"])


def _import_page(request: HttpRequest, refusal: str) -> HttpResponse:
    context = {"refusal": refusal, "limit": limits.CAMPAIGN_FILE_MB}
    return render(request, "campaign_file/import.html", context, status=REFUSED if refusal else 200)


def delete(request: HttpRequest, campaign_key: str) -> HttpResponseBase:
    if "job" in request.GET:  # The campaign has no GM any more.
        return follow(request, gettext("Delete the campaign"), partial(_deleted, request))
    try:
        return _confirm_deletion(request, campaign_key)
    except Http404:
        state = jobs.state_of(_name(request, _DELETION))
        if not state.running and state.outcome is None:
            raise
        # A double click or another tab has already deleted it.
        return redirect(f"{request.path}?job={_DELETION}")


@gm_view
def _confirm_deletion(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    if not is_owner(cast("User", request.user), campaign):
        return render(request, "campaign_file/delete.html", {"campaign": campaign}, status=403)
    form = DeletionForm(campaign, posted(request))
    if form.is_valid():
        try:
            automatic.back_up(Sort.DELETION, lambda file: finish(jobs.paced(exporting(campaign, file))))
        except (CommandError, Refusal) as error:
            logger.warning("%s", error)  # It names the server's folders, which are no business of every GM.
            form.add_error(
                "name",
                gettext(
                    "Nothing was deleted, because the server could not make a backup first. "
                    "Its disk may be full: its terminal or its log gives the cause."
                ),
            )
    if not form.is_valid():
        return render(
            request, "campaign_file/delete.html", {"campaign": campaign, "form": form}, status=status_of(form)
        )
    with suppress(Refusal):  # If the form was sent twice, it is already gone.
        withdraw(campaign)
    return run(request, _DELETION, _erase(campaign), partial(_deleted, request))


def _erase(campaign: Campaign) -> Steps[Outcome]:
    yield from erasing(campaign)
    return {"name": campaign.name}


def _deleted(request: HttpRequest, outcome: Outcome) -> HttpResponse:
    messages.success(request, gettext("“%(name)s” is deleted.") % outcome)
    return redirect("home")
