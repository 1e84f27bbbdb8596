from django.urls import path

from campaign.journal_pages import entry_views, views

in_campaign = [
    path("journal/", views.journal, name="journal"),
    path("journal/stream/", views.stream, name="journal_stream"),
    path("journal/note/", entry_views.note, name="journal_note"),
    path("journal/chapter/", entry_views.chapter, name="journal_chapter"),
    path("journal/copy/", entry_views.copy, name="journal_copy"),
    path("journal/copied/", entry_views.copied, name="journal_copied"),
    path("journal/<slug:key>/undo/", entry_views.undo_entry, name="undo"),
    path("journal/<slug:key>/redo/", entry_views.redo_entry, name="redo"),
    path("journal/<slug:key>/reveal/", entry_views.reveal_entry, name="reveal"),
    path("journal/<slug:key>/correct/", entry_views.correct_entry, name="correct"),
]

at_seat = [
    path("journal/", views.seat_journal, name="seat_journal"),
    path("journal/stream/", views.seat_stream, name="seat_journal_stream"),
]
