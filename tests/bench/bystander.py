"""Another table, which rolls while something heavy goes on."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from statistics import median

from tests.bench.figures import ratio
from tests.bench.stage import Stopwatch, Table

WARM_UP, ROLLS_ALONE = 10, 40
# Far more often than any table rolls, so that no stall of this length can fall between two rolls.
PAUSE_SECONDS = 0.05


class Bystander:
    def __init__(self, server):
        self.server, self.table = server, Table()

    def during(self, name, job):
        """Calls `job` in a thread, and gives the figure of the slowest roll meanwhile.

        The job should only wait, for the server or another process: work done here would delay the stopwatch.
        """
        watch = Stopwatch(self.server.port)

        def roll():
            return watch.time(self.table, f"{self.table.path}roll/", self.table.climb)

        alone = []
        for _ in range(WARM_UP + ROLLS_ALONE):
            time.sleep(PAUSE_SECONDS)
            alone.append(roll())
        alone = alone[WARM_UP:]
        with ThreadPoolExecutor(1) as pool:
            start, running = time.perf_counter(), pool.submit(job)
            beside = [roll()]
            while wait([running], PAUSE_SECONDS).not_done:
                beside.append(roll())
            running.result()
        figure = ratio(f"{name}: another table's slowest roll / its usual", max(beside), median(alone), 10)
        seen = f"{len(beside)} rolls in {time.perf_counter() - start:.1f} s, median {median(beside):.3g} ms"
        return figure._replace(detail=f"{figure.detail}; {seen}; slowest alone {max(alone):.3g} ms")
