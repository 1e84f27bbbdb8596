from django.urls import path

from rolls.forecast import views

in_campaign = [
    path("fight/forecast/", views.forecast, name="forecast"),
]
