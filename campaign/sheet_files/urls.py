from django.urls import path

from campaign.sheet_files import views

in_campaign = [
    path("sheets/import/", views.import_page, name="import_sheets"),
    path("sheets/export/", views.cast, name="export_cast"),
    path("sheets/<slug:key>/forum/", views.forum_text, name="forum_text"),
]
