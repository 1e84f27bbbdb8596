from django.urls import path

from rolls.clues import views

in_campaign = [
    path("clues/new/", views.edit, name="new_clue"),
    path("clues/<slug:key>/", views.edit, name="edit_clue"),
    path("clues/<slug:key>/give/", views.give, name="give_clue"),
    path("clues/<slug:key>/delete/", views.delete, name="delete_clue"),
]

at_seat = [
    path("clues/<slug:key>/", views.read, name="seat_clue"),
    path("clues/<slug:key>/share/", views.share, name="seat_share"),
]
