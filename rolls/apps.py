from typing import Any

from django.apps import AppConfig
from django.core.signals import request_started
from django.utils.translation import gettext_lazy as _

from campaign.hosting.handler import OneThreadHandler, worker_started


class RollsConfig(AppConfig):
    name = "rolls"
    verbose_name = _("Rolls and fights")

    def ready(self) -> None:
        request_started.connect(_sweep_once, OneThreadHandler)
        worker_started.connect(_resume_sending)


def _resume_sending(**signal: Any) -> None:
    from rolls.outbox.sender import wake  # noqa: PLC0415  It imports models, which need the apps first.

    wake()


def _sweep_once(**signal: Any) -> None:
    """At a server's first request, for what its last run may have left half done."""
    from rolls.campaign_file.jobs import sweep  # noqa: PLC0415  It imports models, which need the apps first.

    if request_started.disconnect(_sweep_once, OneThreadHandler):
        sweep()
