"""The budget for characters, and a newcomer's approval."""

from django.db import transaction

from rolls.models import OpenLink
from rolls.session_zero import services
from rolls.session_zero.making import Making


def set_the_budget(run):
    return run.calls(services.save_budget, {"freebies": run.either(0, 21)})


def remove_the_budget(run):
    return run.calls(services.remove_budget)


def approve_a_newcomer(run):
    @transaction.atomic  # These acts make one step, so a refused approval takes back the rest.
    def arrive(author, name):
        services.open_link(author)
        newcomer = services.begin(OpenLink.objects.get(campaign=author.campaign), name)
        services.submit(newcomer, making := Making.of(newcomer))
        services.approve(author, newcomer.key, making.fingerprint)

    return run.calls(arrive, run.either("Noor", "Oskar"))
