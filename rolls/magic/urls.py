from django.urls import path

from rolls.magic import views

in_campaign = [
    path("sheets/<slug:key>/spells/new/", views.edit, name="new_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/", views.edit, name="edit_spell"),
    path("sheets/<slug:key>/spells/<slug:spell>/delete/", views.delete, name="delete_spell"),
]
