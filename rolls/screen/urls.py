from django.urls import path

from rolls.screen import command_views, views

in_campaign = [
    path("", views.screen, name="screen"),
    path("stream/", views.stream, name="screen_stream"),
    path("command/", command_views.run, name="command"),
    path("command/preview/", command_views.preview, name="command_preview"),
    path("command/syntax/", command_views.syntax, name="command_syntax"),
]
