from django.urls import path

from rolls.checks import views

in_campaign = [
    path("pin/", views.pin, {"on": True}, name="pin"),
    path("unpin/", views.pin, {"on": False}, name="unpin"),
    path("journal/<slug:key>/again/", views.roll_again, name="roll_again"),
]
