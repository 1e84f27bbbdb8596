from django.urls import path

from rolls.player import act_views, views

at_seat = [
    path("", views.page, name="seat"),
    path("stream/", views.stream, name="seat_stream"),
    path("chances/", views.my_chances, name="seat_chances"),
    path("sheet/", views.edit_sheet, name="seat_sheet"),
    path("ask/", act_views.ask, name="seat_ask"),
    path("requests/<slug:key>/withdraw/", act_views.withdraw, name="seat_withdraw"),
    path("requests/<slug:key>/roll/", act_views.roll, name="seat_roll"),
    path("gauge/", act_views.move_gauge, name="seat_gauge"),
]
