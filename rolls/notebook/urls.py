from django.urls import path

from rolls.notebook import services, views
from rolls.play.calls import gm_service

in_campaign = [
    path("party-page/", views.party_page, name="party_page"),
    path("sheets/<slug:key>/forget/", gm_service(services.forget), name="forget_meetings"),
]

at_seat = [
    path("party-page/", views.seat_party_page, name="seat_party_page"),
    path("notebook/<slug:name>/", views.older, name="seat_notebook"),
    path("codex/<slug:ref>/jot/", views.jot, name="seat_jot"),
]
