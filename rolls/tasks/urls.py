from django.urls import path

from rolls.play.calls import gm_service
from rolls.tasks import services, views

in_campaign = [
    path("tasks/new/", views.open_task, name="open_task"),
    path("tasks/<slug:key>/", views.edit, name="edit_task"),
    path("tasks/<slug:key>/continue/", views.continue_task, name="continue_task"),
    path(
        "tasks/<slug:key>/put-away/", gm_service(services.edit), {"changes": {"put_away": True}}, name="put_task_away"
    ),
]
