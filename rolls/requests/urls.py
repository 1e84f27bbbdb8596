from django.urls import path

from rolls.requests import views

in_campaign = [
    path("cast/<slug:key>/message/", views.write, name="write_to"),
    path("requests/<slug:key>/roll/", views.settle, {"hand_back": False}, name="roll_request"),
    path("requests/<slug:key>/hand-back/", views.settle, {"hand_back": True}, name="hand_back"),
    path("requests/<slug:key>/answer/", views.answer, {"decides": True}, name="answer_request"),
    path("requests/<slug:key>/reply/", views.answer, {"decides": False}, name="reply_request"),
    path("requests/waiting/", views.waiting, name="waiting_requests"),
    path("message/", views.choose_player, name="message"),
]


at_seat = [
    path("ask/", views.ask, name="seat_ask"),
    path("requests/<slug:key>/withdraw/", views.withdraw, name="seat_withdraw"),
    path("requests/<slug:key>/orders/", views.orders, name="seat_orders"),
    path("requests/<slug:key>/roll/", views.roll, name="seat_roll"),
    path("tasks/<slug:key>/continue/", views.ask, name="seat_continue"),
]
