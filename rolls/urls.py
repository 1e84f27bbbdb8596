from django.urls import path

from rolls.views import settings

urlpatterns = [
    path("campaigns/<slug:campaign_key>/settings/", settings.settings, name="settings"),
]
