"""The real settings, with the bare pages added."""

from campaign.config.settings import *  # noqa: F403
from campaign.config.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.bench"]
ROOT_URLCONF = "tests.bench.bare"
