from django.urls import path

from campaign.codex import services
from rolls.codex import views
from rolls.play.calls import gm_service

in_campaign = [
    path("codex/<slug:ref>/", views.look_up, name="look_up"),
    path("pages/new/", views.edit, name="new_page"),
    path("pages/<slug:key>/", views.edit, name="edit_page"),
    path("pages/<slug:key>/delete/", gm_service(services.delete_page), name="delete_page"),
]

at_seat = [
    path("codex/<slug:ref>/", views.seat_look_up, name="seat_look_up"),
]
