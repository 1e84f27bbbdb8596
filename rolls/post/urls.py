from django.urls import path

from rolls.play.calls import gm_service
from rolls.post import services, views

in_campaign = [
    path("thread/", views.stretch, name="thread"),
    path("thread/tab/", views.tab, name="thread_tab"),
    path("thread/read/", views.mark_read, name="thread_read"),
    path("thread/post/", views.narrate, name="narrate"),
    path("cast/<slug:key>/remind/", gm_service(services.remind), name="remind"),
    path("cast/<slug:key>/away/", gm_service(services.mark_away), {"away": True}, name="mark_away"),
    path("cast/<slug:key>/back/", gm_service(services.mark_away), {"away": False}, name="mark_back"),
    path("requests/<slug:key>/play/", gm_service(services.play_orders), name="play_orders"),
]

at_seat = [
    path("take-home/", views.take_it_home, name="seat_take_home"),
    path("thread/", views.seat_stretch, name="seat_thread"),
    path("thread/read/", views.seat_mark_read, name="seat_thread_read"),
    path("thread/post/", views.post, name="seat_post"),
    path("posts/<slug:key>/correct/", views.correct, name="seat_correct"),
    path("posts/<slug:key>/embeds/<slug:picture>/", views.picture, name="seat_post_picture"),
]
