from django.urls import path

from rolls.mystery import views

in_campaign = [
    path("conclusions/foresee/", views.foresee_clue, name="foresee_clue"),
]
