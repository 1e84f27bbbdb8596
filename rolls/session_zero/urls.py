from django.urls import path

from rolls.play.calls import gm_dialog, gm_service, seat_dialog
from rolls.session_zero import newcomer_views, services, views

at_root = [
    path("begin/<slug:secret>/", newcomer_views.begin, name="begin_character"),
    path("newcomers/<slug:newcomer_key>/", newcomer_views.editor, name="newcomer"),
    path("newcomers/<slug:newcomer_key>/paste/", newcomer_views.paste, name="newcomer_paste"),
    path("newcomers/<slug:newcomer_key>/wait/", newcomer_views.wait, name="newcomer_wait"),
]

in_campaign = [
    path("budget/", views.budget, name="budget"),
    path("budget/tally/", gm_dialog(views.tally), name="tally"),
    path("session-zero/", views.page, name="session_zero"),
    path("session-zero/stream/", views.stream, name="session_zero_stream"),
    path("session-zero/open/", gm_service(services.open_link), name="open_link"),
    path("session-zero/close/", gm_service(services.close_link), name="close_link"),
    path("newcomers/<slug:key>/approve/", views.approve, name="approve_newcomer"),
    path("newcomers/<slug:key>/send-back/", views.send_back, name="send_back"),
    path("newcomers/<slug:key>/turn-away/", gm_service(services.turn_away), name="turn_away"),
]

at_seat = [
    path("budget/", seat_dialog(views.tally), name="seat_tally"),
]
