import os
from typing import Any

import django
from servestatic import ServeStaticASGI

from campaign.hosting.handler import OneThreadHandler
from campaign.hosting.static_files import with_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
django.setup(set_prefix=False)
django_application: Any = OneThreadHandler()

from campaign.live.asgi import with_streams  # noqa: E402  It imports models, so Django must be set up first.

application = with_static_files(ServeStaticASGI, with_streams(django_application))
