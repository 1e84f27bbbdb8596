from django.urls import path

from rolls.scenes import views

in_campaign = [
    path("scenes/", views.scenes, name="scenes"),
    path("scenes/new/", views.add, name="add_scene"),
    path("scenes/<slug:key>/", views.edit, name="edit_scene"),
    path("scenes/<slug:key>/up/", views.move, {"up": True}, name="raise_scene"),
    path("scenes/<slug:key>/down/", views.move, {"up": False}, name="lower_scene"),
    path("scenes/<slug:key>/delete/", views.delete, name="delete_scene"),
    path("scenes/<slug:key>/play/", views.play, name="play_scene"),
    path("scenes/<slug:key>/end/", views.end, name="end_scene"),
    path("scenes/<slug:key>/search/", views.search_scene, name="search_scene"),
    path("stage/", views.choose, name="choose_scene"),
]
