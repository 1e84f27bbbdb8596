from django.urls import path

from rolls.magic import views

in_campaign = [
    path("spell/", views.keep, name="keep_spell"),
    path("cast/<slug:key>/backlash/", views.backlash, name="backlash"),
    path("sheets/<slug:key>/spells/new/", views.edit, name="new_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/", views.edit, name="edit_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/delete/", views.delete, name="delete_spell"),
]
