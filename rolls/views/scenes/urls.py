from django.urls import path

from rolls.views.scenes import clues, pages, stage

in_campaign = [
    path("scenes/", pages.scenes, name="scenes"),
    path("scenes/new/", pages.add, name="add_scene"),
    path("scenes/<slug:key>/", pages.edit, name="edit_scene"),
    path("scenes/<slug:key>/up/", pages.move, {"up": True}, name="raise_scene"),
    path("scenes/<slug:key>/down/", pages.move, {"up": False}, name="lower_scene"),
    path("scenes/<slug:key>/delete/", pages.delete, name="delete_scene"),
    path("scenes/<slug:key>/play/", stage.play, name="play_scene"),
    path("scenes/<slug:key>/end/", stage.end, name="end_scene"),
    path("scenes/<slug:key>/search/", stage.search_scene, name="search_scene"),
    path("stage/", stage.choose, name="choose_scene"),
    path("clues/new/", clues.edit, name="new_clue"),
    path("clues/<slug:key>/", clues.edit, name="edit_clue"),
    path("clues/<slug:key>/give/", clues.give, name="give_clue"),
    path("clues/<slug:key>/delete/", clues.delete, name="delete_clue"),
]

at_seat = [
    path("clues/<slug:key>/", clues.read, name="seat_clue"),
    path("clues/<slug:key>/share/", clues.share, name="seat_share"),
]
