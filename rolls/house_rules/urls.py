from django.urls import path

from rolls.house_rules import views

in_campaign = [
    path("settings/", views.settings, name="settings"),
]
