from contextlib import closing

import pytest

from campaign.children import Child
from campaign.sheet_files.readers import workbook


@pytest.fixture(scope="session")
def _child():
    with closing(Child(seconds=60, megabytes=workbook._MEGABYTES)) as child:
        yield child


@pytest.fixture(autouse=True)
def _one_child_opens_every_workbook(_child, monkeypatch):
    """A child takes far longer to start than to read. In test_swelling, each workbook has its own, and its limits."""
    monkeypatch.setattr(workbook, "in_child", lambda function, data, **_limits: _child.call(function, data))
