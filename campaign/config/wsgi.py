"""This serves `manage.py runserver`. Live updates need the ASGI application, which `serve` runs."""

import os

from django.core.wsgi import get_wsgi_application
from servestatic import ServeStatic

from campaign.hosting.static_files import with_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
application = with_static_files(ServeStatic, get_wsgi_application())
