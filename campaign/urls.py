from django.urls import URLPattern, URLResolver, include, path

from campaign.views import catalog, home, journal, seats, sheet_editor, sheets

in_campaign = [
    path("sheets/", sheets.characters, name="characters"),
    path("sheets/new/", sheet_editor.new_character, name="new_character"),
    path("sheets/<slug:key>/", sheets.character, name="character"),
    path("sheets/<slug:key>/stream/", sheets.character_stream, name="character_stream"),
    path("sheets/<slug:key>/edit/", sheet_editor.edit_character, name="edit_character"),
    path("sheets/<slug:key>/duplicate/", sheets.duplicate, name="duplicate_character"),
    path("sheets/<slug:key>/archive/", sheets.archive, {"archived": True}, name="archive_character"),
    path("sheets/<slug:key>/restore/", sheets.archive, {"archived": False}, name="restore_character"),
    path("traits/", catalog.traits, name="traits"),
    path("traits/new/", catalog.edit_trait, name="new_trait"),
    path("traits/<slug:key>/edit/", catalog.edit_trait, name="edit_trait"),
    path("traits/<slug:key>/up/", catalog.move_trait, {"up": True}, name="raise_trait"),
    path("traits/<slug:key>/down/", catalog.move_trait, {"up": False}, name="lower_trait"),
    path("traits/<slug:key>/retire/", catalog.retire_trait, {"retired": True}, name="retire_trait"),
    path("traits/<slug:key>/restore/", catalog.retire_trait, {"retired": False}, name="restore_trait"),
    path("gear/", catalog.gear, name="gear"),
    path("gear/new/", catalog.edit_gear, name="new_gear"),
    path("gear/<slug:key>/edit/", catalog.edit_gear, name="edit_gear"),
    path("gear/<slug:key>/retire/", catalog.retire_gear, {"retired": True}, name="retire_gear"),
    path("gear/<slug:key>/restore/", catalog.retire_gear, {"retired": False}, name="restore_gear"),
    path("journal/<slug:key>/undo/", journal.undo_entry, name="undo"),
    path("journal/<slug:key>/reveal/", journal.reveal_entry, name="reveal"),
    path("invite/", seats.invite, name="invite"),
    path("invite/stream/", seats.invite_stream, name="invite_stream"),
    path("invite/<slug:key>/renew/", seats.renew, name="renew_seat"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("join/<slug:secret>/", seats.join, name="join"),
    path("campaigns/new/", home.new_campaign, name="new_campaign"),
    path("campaigns/<slug:campaign_key>/", include(in_campaign)),
]
