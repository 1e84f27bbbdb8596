from django.urls import URLPattern, URLResolver, include, path

from campaign.views import journal

in_campaign = [
    path("journal/<slug:key>/undo/", journal.undo_entry, name="undo"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("campaigns/<slug:campaign_key>/", include(in_campaign)),
]
