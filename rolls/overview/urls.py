from django.urls import path

from rolls.overview import views

in_campaign = [
    path("overview/", views.overview, name="overview"),
    path("overview/stream/", views.stream, name="overview_stream"),
    path("date/", views.date, name="set_date"),
]
