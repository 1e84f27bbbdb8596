from django.urls import path

from rolls.growth import views

in_campaign = [
    path("cast/<slug:key>/experience/", views.for_gm, name="experience"),
    path("requests/<slug:key>/approve/", views.approve, name="approve_dot"),
]

at_seat = [
    path("experience/", views.for_player, name="seat_experience"),
]
