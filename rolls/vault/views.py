"""The page that takes a vault, previews it and imports it, and the download of one."""

from functools import partial
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from campaign import limits
from campaign.access.gms import gm_view
from campaign.explain import explain
from campaign.journal import AlreadyDone
from campaign.journal.recorder import Interrupted
from campaign.models import Campaign
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.web.page_forms import form_author
from campaign.web.responses import REFUSED
from campaign.web.uploads import takes_upload
from rolls.campaign_file.jobs import Outcome
from rolls.campaign_file.steps import Steps
from rolls.campaign_file.views import follow, offer, run
from rolls.vault import files, uploads
from rolls.vault.exports import exporting
from rolls.vault.notes import digest_of
from rolls.vault.previews import preview_of
from rolls.vault.services import Outdated, importing, planning
from rolls.vault.shapes.kinds import KINDS, SKIP, SPLIT

_CHOICE = "kind:"
_GONE = gettext_noop("These notes were sent over an hour ago, and are no longer kept. Choose them again.")


# The list of a folder's files travels beside them.
@takes_upload(limits.VAULT_MB, files.TOO_LARGE, copies=1.05)
@gm_view
def import_page(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    answer = partial(_answer, request, campaign)
    if "job" in request.GET:
        return follow(request, gettext("Import notes"), answer, reverse("journal", args=[campaign.key]))
    if request.method != "POST":
        return answer({})
    try:
        sent = request.POST.get("sent") or uploads.keep(
            campaign, request.FILES.getlist("files"), request.POST.get("listing", "")
        )
    except Refusal as refusal:
        return answer({"refusal": explain(refusal)})
    return run(request, digest_of((sent, request.POST.urlencode())), _reading(request, campaign, sent), answer)


def _reading(request: HttpRequest, campaign: Campaign, sent: str) -> Steps[Outcome]:
    form, path = request.POST, uploads.place_of(campaign, sent)
    choices = {name.removeprefix(_CHOICE): form.get(name, "") for name in form if name.startswith(_CHOICE)}
    replaced, renamed = form.getlist("replace"), form.getlist("rename")
    outcome = {"sent": sent, "replaced": replaced, "renamed": renamed}
    try:
        if not path.exists():
            raise Refusal(_GONE)
        path.touch()
        with files.opened(path) as vault:
            if "confirm" not in form:
                return outcome | {"preview": preview_of((yield from planning(campaign, vault, choices)))}
            author, previewed = form_author(request, campaign), form.get("previewed", "")
            plan = yield from importing(
                author, vault, choices, replaces=replaced.__contains__, renamed=renamed, previewed=previewed
            )
    except Outdated as outdated:
        return outcome | {"preview": preview_of(outdated.plan), "is_outdated": True}
    except AlreadyDone:
        return {"done": True, "has_scenes": True}
    except Refusal as refusal:
        return {"refusal": explain(refusal), "is_partial": isinstance(refusal, Interrupted)}
    is_changed = any(each.state in ("new", "changed") or each.item.path in replaced for each in plan)
    return {"done": is_changed, "has_scenes": any(each.item.kind == "scene" for each in plan)}


def _answer(request: HttpRequest, campaign: Campaign, outcome: Outcome) -> HttpResponse:
    if "done" in outcome:
        done = gettext("The notes are imported, and none was given out. One Undo in the journal takes them all back.")
        messages.success(request, done if outcome["done"] else gettext("Nothing was changed."))
        return redirect("scenes" if outcome["has_scenes"] else "pages", campaign.key)
    labels = {name: kind.label for name, kind in KINDS.items()}
    labels |= {SKIP: gettext("Leave out"), SPLIT: gettext("Split at its headings")}
    for folder in outcome.get("preview", {}).get("folders", ()):
        for note in folder["notes"]:
            note["label"] = labels[note["kind"]]
    context = {
        **outcome,
        "campaign": campaign,
        "kinds": [(name, label) for name, label in labels.items() if name != SPLIT],
        "most_bytes": limits.VAULT_MB * limits.MEGABYTE,
        "too_large": explain(Refusal(files.TOO_LARGE, limit=limits.VAULT_MB)),
    }
    return render(request, "vault/import.html", context, status=REFUSED if "refusal" in outcome else 200)


@gm_view
@require_safe
def download(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    name = f"{slugify(fold(campaign.name)) or 'paravent'}.zip"
    return offer(request, campaign, gettext("Export the notes"), name, "application/zip", _zipping)


def _zipping(campaign: Campaign, output: IO[bytes]) -> Steps[None]:
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        yield from exporting(campaign, archive.writestr)
