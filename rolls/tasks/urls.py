from django.urls import path

from rolls.tasks import views

in_campaign = [
    path("tasks/new/", views.open_task, name="open_task"),
    path("tasks/<slug:key>/", views.edit, name="edit_task"),
    path("tasks/<slug:key>/continue/", views.continue_task, name="continue_task"),
    path("tasks/<slug:key>/put-away/", views.put_away, name="put_task_away"),
]
