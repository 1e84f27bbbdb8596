from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from campaign import features


class CampaignConfig(AppConfig):
    name = "campaign"
    verbose_name = _("Campaigns and sheets")

    def ready(self) -> None:
        features.load("invariants")
        features.load("index")
