from django.urls import path

from rolls.panel import views

in_campaign = [
    path("panel/", views.panel, name="panel"),
    path("roll/", views.roll, name="roll"),
]
