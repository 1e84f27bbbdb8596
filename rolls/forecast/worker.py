"""The process that plays the fights, so that they never hold the server's interpreter. It loads no Django.

Lineups come pickled on its standard input, and it ends when that closes: with the server, however the server ends.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue

from campaign.refusal import Refusal
from rolls.rules.forecast.lineup import Lineup
from rolls.rules.forecast.outcome import Forecast, forecast

# It gets a tenth of a busy core: rolls come first, and a forecast still comes.
NICENESS = 10


class Worker:
    """The server's end. The process starts with the first lineup."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def work_out(self, lineup: Lineup) -> Forecast | Refusal:
        if self.process is None or self.process.poll() is not None:
            self.stop()
            # Not `multiprocessing`, which would load the server's main module again, and leave a second process.
            self.process = subprocess.Popen(  # noqa: S603
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
            if hasattr(os, "setpriority"):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + NICENESS)
        assert self.process.stdin
        assert self.process.stdout
        self.process.stdin.write(pickle.dumps(lineup))
        self.process.stdin.flush()
        answer: Forecast | Refusal = pickle.load(self.process.stdout)  # noqa: S301  From our own process.
        return answer

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), process:
                process.kill()


def _answer(lineups: SimpleQueue[Lineup]) -> None:
    try:
        while lineup := lineups.get():
            answer: Forecast | Refusal
            try:
                answer = forecast(lineup)
            except Refusal as refusal:
                answer = refusal
            sys.stdout.buffer.write(pickle.dumps(answer))
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        pass
    except Exception:  # noqa: BLE001  The server must see the process end, or it would wait for ever.
        traceback.print_exc()
    os._exit(1)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the terminal.
    lineups: SimpleQueue[Lineup] = SimpleQueue()
    # In a thread, so that the end of the input is noticed in the middle of a forecast too.
    threading.Thread(target=_answer, args=[lineups], daemon=True).start()
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            lineups.put(pickle.load(sys.stdin.buffer))  # noqa: S301
    os._exit(0)


if __name__ == "__main__":
    _serve()
