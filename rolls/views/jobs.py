"""A page that starts a heavy job, shows its progress at `?job=…`, and answers with its outcome."""

from collections.abc import Callable
from hashlib import sha256

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRefresh

from rolls.campaign_file import jobs
from rolls.campaign_file.jobs import Outcome
from rolls.campaign_file.steps import Steps, finish

# A job that ends within this time needs no page of its own.
PATIENCE_SECONDS = 2.0
Answer = Callable[[Outcome], HttpResponseBase]


def run(request: HttpRequest, job: str, steps: Steps[Outcome], answer: Answer) -> HttpResponseBase:
    """Asked again while it runs, the same `job` is not started twice. A script waits, since it cannot read progress."""
    if is_script(request):
        return answer(finish(jobs.paced(steps)))
    outcome = jobs.start(_name(request, job), steps, PATIENCE_SECONDS)
    return redirect(f"{request.path}?job={job}") if outcome is None else answer(outcome)


def is_script(request: HttpRequest) -> bool:
    return "text/html" not in request.headers.get("Accept", "")


def is_known(request: HttpRequest, job: str) -> bool:
    state = jobs.state_of(_name(request, job))
    return state.running or state.outcome is not None


def follow(request: HttpRequest, title: str, answer: Answer) -> HttpResponseBase:
    state = jobs.state_of(_name(request, request.GET["job"]))
    context = {"title": title, "state": state}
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
