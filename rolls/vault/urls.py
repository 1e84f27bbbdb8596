from django.urls import path

from rolls.vault import views

in_campaign = [
    path("vault/import/", views.import_page, name="import_notes"),
    path("vault/export/", views.download, name="export_notes"),
]
