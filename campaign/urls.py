from django.urls import URLPattern, URLResolver, include, path

from campaign.views import home, journal

in_campaign = [
    path("sheets/", home.home, name="characters"),
    path("sheets/new/", home.home, name="new_character"),
    path("sheets/<slug:key>/", home.home, name="character"),
    path("sheets/<slug:key>/edit/", home.home, name="edit_character"),
    path("traits/", home.home, name="traits"),
    path("gear/", home.home, name="gear"),
    path("settings/", home.home, name="settings"),
    path("journal/<slug:key>/undo/", journal.undo_entry, name="undo"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("campaigns/new/", home.new_campaign, name="new_campaign"),
    path("campaigns/<slug:campaign_key>/", include(in_campaign)),
]
