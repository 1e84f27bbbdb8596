from django.urls import path

from rolls.play.calls import gm_service
from rolls.play.forms import KeysField, key_field
from rolls.scenes import services, stage, views

in_campaign = [
    path("scenes/", views.scenes, name="scenes"),
    path("scenes/new/", views.add, name="add_scene"),
    path("scenes/<slug:key>/", views.edit, name="edit_scene"),
    path("scenes/<slug:key>/up/", gm_service(services.move_scene), {"up": True}, name="raise_scene"),
    path("scenes/<slug:key>/down/", gm_service(services.move_scene), {"up": False}, name="lower_scene"),
    path("scenes/<slug:key>/delete/", gm_service(services.delete_scene), name="delete_scene"),
    path("scenes/<slug:key>/play/", gm_service(stage.play, shown=key_field(), heroes=KeysField()), name="play_scene"),
    path("scenes/<slug:key>/end/", gm_service(stage.end), name="end_scene"),
    path("stage/", views.choose, name="choose_scene"),
]
