from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class CampaignConfig(AppConfig):
    name = "campaign"
    service_packages = ("admin", "journal", "scenes", "sheet_files", "sheets")
    verbose_name = _("Campaigns and sheets")

    def ready(self) -> None:
        autodiscover_modules("invariants")
