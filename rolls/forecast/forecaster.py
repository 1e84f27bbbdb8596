"""The queue in front of the worker. A lineup is played only while someone waits for it, and only once."""

import logging
import threading
from collections.abc import Hashable, Sequence

from campaign.children import Child
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.forecast.lineup import Lineup
from rolls.rules.forecast.outcome import Forecast, forecast

logger = logging.getLogger(__name__)

MOST_WAITING = 32
REMEMBERED = 1024
# A request that has waited so many seconds is answered, and asks again: none holds up the server's shutdown.
PATIENCE = 2.0
# After so many idle seconds, the worker gives its memory back.
IDLE = 600.0


class Forecaster:
    def __init__(self) -> None:
        self.worker = Child()
        self._changed = threading.Condition()
        self._known: dict[bytes, Forecast | Refusal] = {}
        self._wanted: dict[Hashable, list[Lineup]] = {}
        self._running = False

    def ask(self, asker: Hashable, lineups: Sequence[Lineup], patience: float = PATIENCE) -> list[Forecast | None]:
        """Wait for the first lineup or, if that is known already, for the others. None stands for what is not ready.

        An asker has one question at a time: a new one takes the place of the last, which returns at once.
        """
        prints = [lineup.fingerprint for lineup in lineups]
        with self._changed:
            awaited = list(lineups if prints[0] in self._known else lineups[:1])
            if self._missing(awaited) and (asker in self._wanted or len(self._wanted) < MOST_WAITING):
                self._wait(asker, awaited, patience)
            answers = [self._known.get(each) for each in prints]
        if isinstance(answers[0], Refusal):
            raise Refusal(answers[0].message, **answers[0].details)
        return [answer if isinstance(answer, Forecast) else None for answer in answers]

    def _missing(self, lineups: list[Lineup]) -> list[Lineup]:
        return [lineup for lineup in lineups if lineup.fingerprint not in self._known]

    def _wait(self, asker: Hashable, awaited: list[Lineup], patience: float) -> None:
        self._wanted[asker] = awaited
        self._changed.notify_all()
        if not self._running:
            threading.Thread(target=self._run, name="forecasts", daemon=True).start()
            self._running = True
        self._changed.wait_for(lambda: self._wanted.get(asker) is not awaited or not self._missing(awaited), patience)
        if self._wanted.get(asker) is awaited:
            del self._wanted[asker]
        if not awaited:
            raise Refusal(gettext_noop("The forecast could not be worked out. The server's log says why."))

    def _next(self) -> Lineup | None:
        """Take one lineup from each asker in turn."""
        for asker, awaited in self._wanted.items():
            if missing := self._missing(awaited):
                self._wanted[asker] = self._wanted.pop(asker)
                return missing[0]
        return None

    def _run(self) -> None:
        while True:
            with self._changed:
                if not (lineup := self._changed.wait_for(self._next, IDLE)):
                    self.worker.close()
                    self._running = False
                    return
            answer = self._work_out(lineup)
            with self._changed:
                if answer:
                    self._known[lineup.fingerprint] = answer
                    if len(self._known) > REMEMBERED:
                        del self._known[next(iter(self._known))]
                for awaited in self._wanted.values():
                    if not answer and any(each.fingerprint == lineup.fingerprint for each in awaited):
                        awaited.clear()  # Those who wait are told, but the failure is not remembered.
                self._changed.notify_all()

    def _work_out(self, lineup: Lineup) -> Forecast | Refusal | None:
        try:
            return self.worker.call(forecast, lineup)
        except Refusal as refusal:
            return refusal
        except Exception:
            logger.exception("The process that works out forecasts failed. The next forecast starts another.")
            self.worker.close()
            return None


forecaster = Forecaster()
