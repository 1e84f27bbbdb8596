from django.urls import path

from campaign.seats import views

at_root = [
    path("join/<slug:secret>/", views.join, name="join"),
]

in_campaign = [
    path("invite/", views.invite, name="invite"),
    path("invite/stream/", views.invite_stream, name="invite_stream"),
    path("invite/<slug:key>/renew/", views.renew, name="renew_seat"),
]

at_seat = [
    path("notes/", views.notes, name="seat_notes"),
    path("leave/", views.leave, name="leave_seat"),
]
