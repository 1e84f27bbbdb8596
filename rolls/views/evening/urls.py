from django.urls import path

from rolls.views.evening import closing, dialogs

in_campaign = [
    path("rest/", dialogs.rest, name="rest"),
    path("hand-over/", dialogs.hand_over, name="hand_over"),
    path("close/", closing.page, name="close_evening"),
    path("close/preview/", closing.preview, name="closing_preview"),
]
