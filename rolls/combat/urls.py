from django.urls import path

from rolls.combat import prepared, views
from rolls.play.calls import gm_service

in_campaign = [
    path("hand-over/", views.hand_over, name="hand_over"),
    path("cast/<slug:key>/turn/", views.take_turn, name="turn"),
    path("cast/<slug:key>/leave/", views.leave, name="leave_fight"),
    path("cast/<slug:key>/flee/", views.leave, {"how": "flee"}, name="flee"),
    path("cast/<slug:key>/surrender/", views.leave, {"how": "surrender"}, name="surrender"),
    path("fight/roster/", views.roster, name="roster"),
    path("fight/prepare/", views.prepare, name="prepare_fight"),
    path("fight/prepared/<slug:key>/", views.roster, name="prepared_roster"),
    path("fight/prepared/<slug:key>/save/", views.prepare, name="save_prepared"),
    path("fight/prepared/<slug:key>/discard/", gm_service(prepared.discard), name="discard_prepared"),
    path("fight/prepared/<slug:key>/start/", gm_service(prepared.start), name="start_prepared"),
    path("fight/start/", views.start, name="start_fight"),
    path("fight/join/", views.join, name="join_fight"),
    path("fight/next/", views.end_beat, name="next"),
    path("fight/end/", views.end, name="end_fight"),
]
