from typing import Any

from django.db import transaction
from django.http import HttpResponse

from campaign.explain import explain
from campaign.journal.recorder import write_lock
from campaign.refusal import Refusal
from campaign.search.services import glimpse
from rolls.commands.line import cut
from rolls.commands.parser import read, templates
from rolls.invent.lines import offer
from rolls.play import acts
from rolls.play.calls import Call, gm_action, gm_page
from rolls.play.life_cycle import refuse_repeat
from rolls.play.table import Table
from rolls.screen.examples import Examples


@gm_page
def preview(call: Call) -> HttpResponse:
    context: dict[str, Any] = {}
    try:
        context["line"] = line = cut(call.request.GET.get("command", ""))
        command = read(line, call.table, call.request.user.get_username())
        context |= command.about | {"verb": command.verb, "shown": acts.fingerprint((command.verb, command.about))}
        context["reading"] = f"{command.template}#{command.verb}"
    except Refusal as refusal:
        context |= {"problem": explain(refusal), "shown": "refused"}
        context["found"] = glimpse(call.campaign, call.request.GET.get("command", ""))
        context["offer"] = offer(context["line"], call.table) if "line" in context else None
    context["completions"] = list(context["line"].completions.items()) if "line" in context else []
    return call.render("commands/command_reading.html", **context)


@gm_action
def run(call: Call) -> HttpResponse | None:
    author = call.author
    # The line is read under the lock, so that it cannot change its meaning before it is run.
    with write_lock(call.campaign):
        try:
            command = read(cut(call.request.POST.get("command", "")), Table.of(author), author.name)
            acts.require_as_shown((command.verb, command.about), call.shown)
        except Refusal:
            refuse_repeat(author)
            raise
        if command.verb == "forecast":
            transaction.set_rollback(True)  # Taking the lock is a write too.
            return HttpResponse(status=204, headers={"Paravent-Forecast": "yes"})
        answer = command.run(author)
    # A line may have an answer of its own, such as `opening_tab`.
    return answer if isinstance(answer, HttpResponse) else None


@gm_page
def syntax(call: Call) -> HttpResponse:
    context = {"examples": Examples(call.table), "templates": templates()}
    return call.render("commands/command_syntax.html", **context)
