"""Export, import and delete of a long campaign, asked for as a browser does, while another table rolls."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import httpx

from campaign.models import Campaign, Entry
from tests.bench.bystander import Bystander
from tests.bench.figures import Figure
from tests.bench.stage import CSRF, Table

ENTRIES = int(os.environ.get("PARAVENT_BENCH_ENTRIES", "50000"))
MEGABYTES = 200
# Two runs of the same job differ by a few MB.
SAME = 1.05


class Gm:
    def __init__(self, server, table, file):
        self.table, self.file, self.imported = table, file, ""
        headers = {"Accept": "text/html", "X-CSRFToken": CSRF}
        self.client = httpx.Client(
            base_url=server.url, cookies=table.cookies, headers=headers, timeout=60, trust_env=False
        )

    def follow(self, answer):
        """The answer, once the job has ended."""
        if "?job=" not in (address := answer.headers.get("Location", "")):
            return answer
        for _ in range(1800):
            if "HX-Refresh" in self.client.get(address, headers={"HX-Request": "true"}).headers:
                break
            time.sleep(1)
        return self.client.get(address)

    def export(self):
        address = f"{self.table.path}export/"
        answer = self.follow(self.client.get(address))
        if "Content-Disposition" in answer.headers:  # It was quick enough to need no page.
            self.file.write(answer.content)
            return
        with self.client.stream("GET", address + answer.headers["Refresh"].partition("url=")[2]) as download:
            self.file.writelines(download.raise_for_status().iter_bytes())

    def import_(self):
        self.imported = self.follow(self.client.post("/import/", files={"file": self.file})).headers["Location"]

    def delete(self):
        answer = self.follow(self.client.post(f"{self.imported}delete/", data={"name": self.table.campaign.name}))
        assert answer.headers["Location"] == "/"


def peak_megabytes(pid):
    """The most that the process has ever held, with its children. Only Linux tells."""
    children = []
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            children += (thread / "children").read_text().split()
    own = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
    return own + sum(map(peak_megabytes, children))


def heavy_jobs(server):
    bystander, table, peaks = Bystander(server), Table(), {}
    for entries in (ENTRIES, 2 * ENTRIES):
        table.grow(0, entries - table.campaign.entries.count())
        with TemporaryFile() as file:
            gm = Gm(server, table, file)
            for name, job in (("export", gm.export), ("import", gm.import_), ("delete", gm.delete)):
                file.flush()
                os.fsync(file.fileno())  # The download is the client's, and must not be charged to the next job.
                server.stop()  # So that the peak is this job's.
                server.start()
                title = f"{name} of {entries:,} entries"
                yield bystander.during(title, job)
                if job == gm.import_:
                    twin = Campaign.objects.get(key=gm.imported.split("/")[-2])
                    assert twin.entries.count() == table.campaign.entries.count()
                if Path("/proc/self/status").exists():
                    peak = round(peak_megabytes(server.process.pid))
                    yield Figure(f"{title}: the server's peak, in MB", peak, MEGABYTES)
                    if name in peaks:
                        yield Figure(f"{title}: peak / that at half the size", round(peak / peaks[name], 3), SAME)
                    peaks[name] = peak
            assert not Entry.objects.filter(campaign=twin).exists()
