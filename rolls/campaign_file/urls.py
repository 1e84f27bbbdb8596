from django.urls import path

from rolls.campaign_file import views

at_root = [
    path("import/", views.upload, name="import_campaign"),
]

in_campaign = [
    path("export/", views.download, name="export_campaign"),
    path("delete/", views.delete, name="delete_campaign"),
]
