from django.urls import path

from rolls.demo import views

at_root = [
    path("demo/", views.demo, name="demo"),
]
