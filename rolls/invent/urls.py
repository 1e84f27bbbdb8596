from django.urls import path

from rolls.invent import forms, services, views
from rolls.play.calls import gm_service

in_campaign = [
    path("invent/", views.dialog, name="invent"),
    path("invent/npc/", views.make_npc, name="invent_npc"),
    path("invent/scene/", gm_service(services.make_scene, forms.InventedSceneForm), name="invent_scene"),
    path("invent/gear/", views.equip, name="invent_gear"),
    path("cast/<slug:key>/name/", views.rename, name="rename"),
]
