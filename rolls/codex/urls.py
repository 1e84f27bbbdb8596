from django.urls import path

from campaign.codex import services
from rolls.codex import views
from rolls.play.calls import gm_service
from rolls.play.forms import flag_field

in_campaign = [
    path("codex/", views.pages, name="pages"),
    path("codex/names/", views.names, name="link_names"),
    path("codex/pictures/", views.attach, name="attach_picture"),
    path("codex/<slug:ref>/", views.look_up, name="look_up"),
    path("pages/new/", views.edit, name="new_page"),
    path("pages/<slug:key>/", views.edit, name="edit_page"),
    path("pages/<slug:key>/give/", views.give, name="give_page"),
    path("pages/<slug:key>/close/", gm_service(services.close_thread, on=flag_field()), name="close_thread"),
    path("pages/<slug:key>/delete/", gm_service(services.delete_page), name="delete_page"),
    path("sheets/<slug:key>/describe/", views.describe, name="show_description"),
]

at_seat = [
    path("codex/<slug:ref>/", views.seat_look_up, name="seat_look_up"),
]
