from django.urls import path

from rolls.play.calls import gm_page, seat_page
from rolls.reference import views

in_campaign = [
    path("rules/", gm_page(views.rules), name="rules"),
    path("statistics/", gm_page(views.statistics), name="statistics"),
]

at_seat = [
    path("rules/", seat_page(views.rules), name="seat_rules"),
    path("statistics/", seat_page(views.statistics), name="seat_statistics"),
]
