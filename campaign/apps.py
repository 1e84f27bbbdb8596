from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _

from campaign import features


class CampaignConfig(AppConfig):
    name = "campaign"
    verbose_name = _("Campaigns and sheets")

    def ready(self) -> None:
        from campaign.index import building  # noqa: PLC0415  It imports models, which need the apps first.
        from campaign.journal.invariants import watch_links  # noqa: PLC0415

        features.load("invariants")
        watch_links()
        features.load("index")
        pre_migrate.connect(building.before_migrating, self)
        post_migrate.connect(building.after_migrating, self)
