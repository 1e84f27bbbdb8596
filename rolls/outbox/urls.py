from django.urls import path

from rolls.outbox import views

at_root = [
    path("mail/confirm/<slug:token>/", views.confirm, name="confirm_mail"),
    path("mail/stop/<slug:token>/", views.stop, name="stop_mail"),
]
in_campaign = [path("notifications/", views.of_gm, name="notifications")]
at_seat = [path("notifications/", views.of_seat, name="seat_notifications")]
