from django.urls import path

from rolls.cast import views

in_campaign = [
    path("cast/<slug:key>/controls/", views.controls, name="controls"),
    path("cast/<slug:key>/vitality/", views.change_vitality, name="vitality"),
    path("cast/<slug:key>/gauge/", views.move_gauge, name="gauge"),
    path("cast/<slug:key>/switch/", views.flip_switch, name="switch"),
    path("cast/<slug:key>/condition/", views.change_condition, name="condition"),
    path("cast/", views.find, name="find_characters"),
]

at_seat = [
    path("gauge/", views.move_own_gauge, name="seat_gauge"),
]
