"""The largest file of sheets, previewed and imported as a browser does, while another table rolls."""

import re

import httpx

from campaign import limits
from tests.bench.bystander import Bystander
from tests.bench.stage import CSRF, Table


def a_full_cast(server):
    table = Table()
    names = [trait.name for trait in table.campaign.traits.exclude(kind="gauge")]
    count = limits.CHARACTERS - table.campaign.characters.count()
    text = "\n".join([",".join(["Name", *names]), *(f"Extra {number}" + ",2" * len(names) for number in range(count))])
    address, headers = f"{server.url}{table.path}sheets/import/", {"X-CSRFToken": CSRF}
    with httpx.Client(cookies=table.cookies, headers=headers, timeout=120, trust_env=False) as client:

        def bring():
            preview = client.post(address, data={"text": text}).raise_for_status()
            digest = re.search(r'name="previewed" value="(\w+)"', preview.text)[1]
            client.post(address, data={"text": text, "previewed": digest, "confirm": ""})

        figure = Bystander(server).during(f"import of {count:,} sheets", bring)
    assert table.campaign.characters.count() == limits.CHARACTERS
    yield figure
