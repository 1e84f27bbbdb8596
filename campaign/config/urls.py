"""Each feature's `urls` lists its routes in `at_root`, `in_campaign` and `at_seat`."""

from django.contrib import admin
from django.urls import URLPattern, include, path

from campaign import features


def _gathered(place: str) -> list[URLPattern]:
    routes = [route for urls in features.modules("urls") for route in getattr(urls, place, ())]
    # A fixed word, as in sheets/import/, must be tried before a key that could stand in its place.
    return sorted(routes, key=lambda route: len(route.pattern.converters))


urlpatterns = [
    *_gathered("at_root"),
    path("campaigns/<slug:campaign_key>/", include(_gathered("in_campaign"))),
    path("seats/<slug:seat_key>/", include(_gathered("at_seat"))),
    path("admin/", admin.site.urls),
]

handler500 = "campaign.web.outages.server_error"
