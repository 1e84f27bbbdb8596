from django.urls import path

from rolls.reference import statistics_views, views

in_campaign = [
    path("rules/", views.rules, name="rules"),
    path("statistics/", statistics_views.statistics, name="statistics"),
]

at_seat = [
    path("rules/", views.seat_rules, name="seat_rules"),
    path("statistics/", statistics_views.seat_statistics, name="seat_statistics"),
]
