from django.urls import path

from rolls.player import views

at_seat = [
    path("", views.page, name="seat"),
    path("stream/", views.stream, name="seat_stream"),
    path("chances/", views.my_chances, name="seat_chances"),
    path("sheet/", views.edit_sheet, name="seat_sheet"),
]
