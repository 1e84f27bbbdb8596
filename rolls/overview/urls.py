from django.urls import path

from rolls.overview import views

in_campaign = [
    path("overview/", views.overview, name="overview"),
    path("date/", views.date, name="set_date"),
]
