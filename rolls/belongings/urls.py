from django.urls import path

from rolls.belongings import views

in_campaign = [path("cast/<slug:key>/belongings/", views.move, name="move_belongings")]

at_seat = [path("lines/<slug:line>/count/give/", views.give, name="seat_give")]
