from django.urls import path

from rolls.panel import views

in_campaign = [
    path("cast/<slug:key>/backlash/", views.backlash, name="backlash"),
    path("panel/", views.panel, name="panel"),
    path("roll/", views.roll, name="roll"),
    path("pin/", views.pin, {"on": True}, name="pin"),
    path("unpin/", views.pin, {"on": False}, name="unpin"),
    path("journal/<slug:key>/again/", views.roll_again, name="roll_again"),
    path("spell/", views.keep_spell, name="keep_spell"),
]
