from django.urls import path

from campaign.catalog import views

in_campaign = [
    path("traits/", views.traits, name="traits"),
    path("traits/new/", views.edit_trait, name="new_trait"),
    path("traits/<slug:key>/edit/", views.edit_trait, name="edit_trait"),
    path("traits/<slug:key>/up/", views.move_trait, {"up": True}, name="raise_trait"),
    path("traits/<slug:key>/down/", views.move_trait, {"up": False}, name="lower_trait"),
    path("traits/<slug:key>/retire/", views.retire_trait, {"retired": True}, name="retire_trait"),
    path("traits/<slug:key>/restore/", views.retire_trait, {"retired": False}, name="restore_trait"),
    path("gear/", views.gear, name="gear"),
    path("gear/new/", views.edit_gear, name="new_gear"),
    path("gear/<slug:key>/edit/", views.edit_gear, name="edit_gear"),
    path("gear/<slug:key>/retire/", views.retire_gear, {"retired": True}, name="retire_gear"),
    path("gear/<slug:key>/restore/", views.retire_gear, {"retired": False}, name="restore_gear"),
]
