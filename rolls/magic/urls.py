from django.urls import path

from rolls.magic import services, views
from rolls.play.calls import gm_service

in_campaign = [
    path("spell/", views.keep, name="keep_spell"),
    path("cast/<slug:key>/backlash/", views.backlash, name="backlash"),
    path("sheets/<slug:key>/spells/new/", views.edit, name="new_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/", views.edit, name="edit_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/delete/", gm_service(services.delete_spell), name="delete_spell"),
]
