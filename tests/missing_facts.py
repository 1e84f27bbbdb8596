"""Django's templates take a missing value for an empty one. A missing fact of an entry fails the test instead."""

import sys

import pytest

from campaign.stored import Stored


class Watch:
    """Stands in for the templates' logger. A real one would double the time that a page takes to draw."""

    def __init__(self):
        self.missing = set()

    def debug(self, _message, _name, template, **_options):
        name, asked = getattr(sys.exception(), "params", ("", None))[:2]
        if isinstance(asked, Stored):
            self.missing.add(f"{type(asked).__name__} has no “{name}”, which {template} asks for")


@pytest.fixture(autouse=True)
def missing_facts():
    watch = Watch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.template.base.logger", watch)
        yield watch.missing
    assert not watch.missing
