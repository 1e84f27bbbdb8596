from django.urls import path

from campaign.sheets import views

in_campaign = [
    path("sheets/", views.characters, name="characters"),
    path("sheets/to-mend/", views.things_to_mend, name="to_mend"),
    path("sheets/new/", views.new_character, name="new_character"),
    path("sheets/<slug:key>/print/", views.print_page, name="print_character"),
    path("sheets/<slug:key>/", views.character, name="character"),
    path("sheets/<slug:key>/stream/", views.character_stream, name="character_stream"),
    path("sheets/<slug:key>/edit/", views.edit_character, name="edit_character"),
    path("sheets/<slug:key>/portrait/", views.portrait, name="portrait"),
    path("sheets/<slug:key>/duplicate/", views.duplicate, name="duplicate_character"),
    path("sheets/<slug:key>/archive/", views.archive, {"archived": True}, name="archive_character"),
    path("sheets/<slug:key>/restore/", views.archive, {"archived": False}, name="restore_character"),
]
