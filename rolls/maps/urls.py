from django.urls import path

from rolls.maps import services, views
from rolls.play.calls import gm_service

at_root = [
    path("maps/<slug:key>/<slug:sight>/", views.picture, name="map_picture"),
]

in_campaign = [
    path("pages/<slug:page>/rooms/new/", views.edit, name="new_room"),
    path("rooms/<slug:key>/", views.edit, name="edit_room"),
    path("rooms/<slug:key>/show/", views.show, name="show_room"),
    path("rooms/<slug:key>/delete/", gm_service(services.delete_room), name="delete_room"),
]
