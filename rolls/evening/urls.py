from django.urls import path

from rolls.evening import views

in_campaign = [
    path("rest/", views.rest, name="rest"),
    path("close/", views.page, name="close_evening"),
    path("close/preview/", views.preview, name="closing_preview"),
]
