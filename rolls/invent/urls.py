from django.urls import path

from rolls.invent import views

in_campaign = [
    path("invent/", views.dialog, name="invent"),
    path("invent/npc/", views.make_npc, name="invent_npc"),
    path("invent/scene/", views.make_scene, name="invent_scene"),
    path("invent/gear/", views.equip, name="invent_gear"),
    path("cast/<slug:key>/name/", views.rename, name="rename"),
    path("cast/<slug:key>/note/", views.note_on_character, name="note_on_character"),
    path("scenes/<slug:key>/note/", views.note_on_scene, name="note_on_scene"),
]
