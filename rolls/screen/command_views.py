from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.explain import explain
from campaign.journal.recorder import write_lock
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.responses import action
from rolls.commands.line import cut
from rolls.commands.parser import read, templates
from rolls.play import acts
from rolls.play.asking import table_of
from rolls.play.table import Table
from rolls.requests.life_cycle import refuse_repeat
from rolls.screen.examples import Examples


@gm_view
def preview(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context: dict[str, Any] = {}
    try:
        context["line"] = line = cut(request.GET.get("command", ""))
        command = read(line, table_of(request, campaign), request.user.get_username())
        context |= command.about | {"verb": command.verb, "shown": acts.fingerprint((command.verb, command.about))}
        context["reading"] = f"{command.template}#{command.verb}"
    except Refusal as refusal:
        context |= {"problem": explain(refusal), "shown": "refused"}
    context["completions"] = list(context["line"].completions.items()) if "line" in context else []
    return render(request, "commands/command_reading.html", context)


@gm_view
@action
def run(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    author = author_of(request, campaign)
    # The line is read under the lock, so that it cannot change its meaning before it is run.
    with write_lock(campaign):
        try:
            command = read(cut(request.POST.get("command", "")), Table.of(author), author.name)
            acts.require_as_shown((command.verb, command.about), request.POST.get("shown", ""))
        except Refusal:
            refuse_repeat(author)
            raise
        if command.verb == "forecast":
            transaction.set_rollback(True)  # Taking the lock is a write too.
            return HttpResponse(status=204, headers={"Paravent-Forecast": "yes"})
        command.run(author)
    return None


@gm_view
def syntax(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = {"campaign": campaign, "examples": Examples(Table(campaign)), "templates": templates()}
    return render(request, "commands/command_syntax.html", context)
