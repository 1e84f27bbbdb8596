"""Files that would swell in memory. Run as a script, it reads each under a cap on memory and on CPU time."""

import json
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile

import django

MEMORY_MB, CPU_SECONDS = 400, 30
SOUND = json.dumps(json.loads(Path(__file__).with_name("format-1.json").read_bytes()) | {"journal": []})
JOURNAL = SOUND.removesuffix("]}")
ENTRY = JOURNAL + '{"key":"a","kind":"note","at":"2026-01-01T00:00Z","audience":"gm","facts":{"text":'
ROLL = ENTRY.replace('"note","at"', '"roll","at"').replace('"text":', '"costs":[')
TOO_MUCH = "There is too much here"
# What comes first, what is repeated, for how many MB, and what comes last. Then words of the refusal.
FILES = {
    "a list": (("[", "1,", 95, "1]"), "not a Paravent campaign"),
    "a list of lists": (("[", "[],", 10, "1]"), "nested too deeply"),
    "a text": ((SOUND[:-1] + ',"name":"', "a", 40, '"}'), f"at name. {TOO_MUCH}"),
    "a fault in each value": ((ROLL, "{},", 0.1, "1]}}]}"), "at journal[0].facts. This value cannot"),
    "one entry": ((ROLL, "1,", 2, "1]}}]}"), f"at journal[0]. {TOO_MUCH}"),
    "no entry": ((JOURNAL, "0,", 1, "0]}"), TOO_MUCH),
    "nesting": ((ENTRY, '{"a":' + " " * 20, 1, "1"), "nested too deeply"),
}


def main():
    django.setup()
    from campaign.refusal import Refusal  # noqa: PLC0415
    from tests.rolls.campaign_file.whole import read_from  # noqa: PLC0415

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    seen = {}
    for name, ((first, repeated, megabytes, last), _) in FILES.items():
        with TemporaryFile() as file:
            file.writelines([first.encode(), *[repeated.encode() * (10**5 // len(repeated))] * int(10 * megabytes)])
            file.write(last.encode())
            start = time.process_time()
            try:
                read_from(file)
            except Refusal as refusal:
                seen[name] = str(refusal), time.process_time() - start
    json.dump(seen, sys.stdout)


if __name__ == "__main__":
    main()
