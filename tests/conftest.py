import gc
import os
import pkgutil
from importlib import import_module

import hypothesis
import pytest
from django.test import Client
from django.utils import translation

import campaign
import rolls

pytest_plugins = [
    "tests.missing_facts",
    "tests.postgres",
    "tests.real_server",
    "tests.tables",
]

PASSWORD = "correct horse"
SERVER_ENTRY_POINTS = {"campaign.config.asgi", "campaign.config.wsgi"}  # Importing one builds the application.

# The tests start many processes, which would each compile all that they import.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(20_000)  # From here on, since collecting the tests makes many objects and no garbage.

hypothesis.settings.register_profile(
    "paravent", derandomize=True, deadline=None, database=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("paravent")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest first, so that the workers end together. One of them then keeps to its browser."""
    items.sort(key=lambda item: (not item.get_closest_marker("long"), "chromium" not in item.fixturenames))


def pytest_collection_finish():
    # Hypothesis draws on the constants of the modules loaded so far: its examples would depend on what ran before.
    for package in (campaign, rolls):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in SERVER_ENTRY_POINTS:
                import_module(module.name)
    gc.freeze()  # The garbage collector would spend a tenth of the run walking what is loaded by now.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI", "").lower() in {"true", "1"}:
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def _english():
    """A request made in French leaves French active in its thread."""
    yield
    translation.deactivate()


@pytest.fixture
def gm(django_user_model):
    return django_user_model.objects.create_user("gm", password=PASSWORD)


@pytest.fixture
def outsider(django_user_model):
    return django_user_model.objects.create_user("outsider", password=PASSWORD)


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_superuser("owner", password=PASSWORD)


@pytest.fixture
def gm_client(gm):
    client = Client()
    client.force_login(gm)
    return client
