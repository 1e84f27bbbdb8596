from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RollsConfig(AppConfig):
    name = "rolls"
    service_packages = ("play",)
    verbose_name = _("Rolls and fights")
