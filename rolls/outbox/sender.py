"""A thread looks each second for destinations that are behind. It runs only while the server has any at all."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connections
from django.db.models import F
from django.utils import timezone

from rolls.models.outbox import Contact, Destination, SendingProblem, Webhook
from rolls.outbox import discord, mail
from rolls.outbox.delivery import Delivery, Failure, Later, Lost

LOOK_SECONDS = 1.0
logger = logging.getLogger(__name__)

_watching = threading.Lock()
# A server that stalls holds up only its own destination, and few database connections are taken.
_free_hands = threading.Semaphore(4)
_woken = threading.Event()


def wake() -> None:
    """Call it when a process starts to serve, and when a destination has been set up."""
    _woken.set()
    if _watching.acquire(blocking=False):
        threading.Thread(target=_watch, name="outbox", daemon=True).start()


def deliveries() -> Iterator[Callable[[], None]]:
    for model, send in _senders().items():
        now = timezone.now()
        behind = model.in_use().filter(due__lte=now, held_until__lte=now).exclude(revision=F("campaign__revision"))
        for destination in behind.select_related("campaign").order_by("held_until"):
            yield partial(Delivery(destination).run, partial(_despite_faults, send))


def _senders() -> dict[type[Destination], Callable[[Any], None]]:
    return {Webhook: discord.send, Contact: mail.send} if settings.SENDS_MAIL else {Webhook: discord.send}


def _despite_faults(send: Callable[[Any], None], delivery: Delivery[Any]) -> None:
    try:
        send(delivery)
    except (Failure, Later, Lost, DatabaseError):
        raise
    except Exception:
        logger.exception("A message could not be sent.")
        raise Failure(SendingProblem.FAILING) from None


def _watch() -> None:
    is_needed = True
    while is_needed:
        _woken.clear()
        with _outliving_outages():
            due = list(deliveries())
            is_needed = bool(due) or any(model.in_use().exists() for model in _senders())
            for deliver in due:
                _free_hands.acquire()
                threading.Thread(target=_in_a_hand, args=[deliver], name="delivery", daemon=True).start()
        time.sleep(LOOK_SECONDS * is_needed)
    _watching.release()
    if _woken.is_set():
        wake()


def _in_a_hand(deliver: Callable[[], None]) -> None:
    try:
        with _outliving_outages():
            deliver()
    finally:
        _free_hands.release()


@contextmanager
def _outliving_outages() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        logger.debug("The outbox is waiting for the database: %s", type(error).__name__)
    finally:
        connections.close_all()
