from django.urls import path
from django.views.decorators.http import require_safe

from rolls.play.calls import gm_page, seat_page
from rolls.reference import views

in_campaign = [
    path("rules/", require_safe(gm_page(views.rules)), name="rules"),
    path("statistics/", require_safe(gm_page(views.statistics)), name="statistics"),
]

at_seat = [
    path("rules/", require_safe(seat_page(views.rules)), name="seat_rules"),
    path("statistics/", require_safe(seat_page(views.statistics)), name="seat_statistics"),
]
