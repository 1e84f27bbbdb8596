"""Django's templates take a missing value for an empty one. A missing fact of an entry fails the test instead."""

import logging

import pytest

from campaign.stored import Stored


class Watch(logging.Handler):
    def __init__(self):
        super().__init__()
        self.missing = set()

    def emit(self, record):
        name, asked = getattr(record.exc_info and record.exc_info[1], "params", ("", None))[:2]
        if isinstance(asked, Stored):
            self.missing.add(f"{type(asked).__name__} has no “{name}”, which {record.args[1]} asks for")


@pytest.fixture(autouse=True)
def missing_facts():
    logger, watch = logging.getLogger("django.template"), Watch()
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    logger.addHandler(watch)
    yield watch.missing
    logger.removeHandler(watch)
    assert not watch.missing
