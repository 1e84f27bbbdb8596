"""Heavy work in a low-priority process of its own, so that it never holds the server's interpreter. It needs no Django.

Calls come pickled on the child's standard input, and it ends when that closes: with the server, however that ends.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from campaign.refusal import Refusal

Value = TypeVar("Value")
# It gets a tenth of a busy core: rolls come first, and its work still gets done.
_NICENESS = 10


class ChildEnded(Exception):
    """It gave no answer: it was killed, or it used up its time."""


class Child:
    """The process starts with the first call. `seconds` limits its processor time, and `megabytes` holds on Linux.

    One that `is_awaited` by a table, such as one that takes the database's lock, keeps the server's priority.
    """

    def __init__(self, seconds: float = 0, megabytes: int = 0, *, is_awaited: bool = False) -> None:
        self._yields = not is_awaited
        self.process: subprocess.Popen[bytes] | None = None
        # Not `multiprocessing`, which would load the server's main module again, and leave a second process.
        self._command = [sys.executable, "-P", "-m", __name__, str(seconds), str(megabytes)]

    def call(self, function: Callable[..., Value], *arguments: object) -> Value:
        """Return what the function returns there, or raise what it raises."""
        if self.process is None or self.process.poll() is not None:
            self.close()
            self.process = subprocess.Popen(  # noqa: S603
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) * self._yields,
            )
            if self._yields and hasattr(os, "setpriority"):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + _NICENESS)
        assert self.process.stdin
        assert self.process.stdout
        try:
            self.process.stdin.write(pickle.dumps((function, arguments)))
            self.process.stdin.flush()
            answer: Value | Exception = pickle.load(self.process.stdout)  # noqa: S301  From our own process.
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ChildEnded from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), process:
                process.kill()


def in_child(function: Callable[..., Value], *arguments: object, **options: Any) -> Value:
    with closing(Child(**options)) as child:
        return child.call(function, *arguments)


def _answer(calls: SimpleQueue[Any]) -> None:
    try:
        for function, arguments in iter(calls.get, None):
            try:
                answer = function(*arguments)
            except Refusal as refusal:
                answer = Refusal(refusal.message, **refusal.details)  # A subclass may not survive pickling.
            except Exception as error:  # noqa: BLE001  The server raises it.
                error.add_note(traceback.format_exc())
                answer = error
            sys.stdout.buffer.write(pickle.dumps(answer))
            sys.stdout.buffer.flush()
    finally:
        os._exit(1)  # The server must see the process end, or it would wait for ever.


def _end_after(seconds: float) -> None:
    while time.process_time() < seconds:
        time.sleep(0.1)
    os._exit(1)


def _serve(seconds: float, megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the terminal.
    calls: SimpleQueue[Any] = SimpleQueue()
    # In a thread, so that the end of the input is noticed in the middle of a call too.
    threading.Thread(target=_answer, args=[calls], daemon=True).start()
    if seconds:
        threading.Thread(target=_end_after, args=[seconds], daemon=True).start()
    if megabytes and sys.platform == "linux":
        import resource  # noqa: PLC0415  Windows has none.

        with suppress(ValueError):  # The server is under a lower limit already.
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            calls.put(pickle.load(sys.stdin.buffer))  # noqa: S301
    os._exit(0)


if __name__ == "__main__":
    _serve(float(sys.argv[1]), int(sys.argv[2]))
