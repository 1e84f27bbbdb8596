from django.urls import path

from rolls.clues import services, views
from rolls.play.calls import gm_service

in_campaign = [
    path("scenes/<slug:key>/search/", views.search_scene, name="search_scene"),
    path("clues/new/", views.edit, name="new_clue"),
    path("clues/<slug:key>/", views.edit, name="edit_clue"),
    path("clues/<slug:key>/give/", views.give, name="give_clue"),
    path("clues/<slug:key>/delete/", gm_service(services.delete_clue), name="delete_clue"),
]

at_seat = [
    path("clues/<slug:key>/share/", views.share, name="seat_share"),
]
