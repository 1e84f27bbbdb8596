from django.urls import path

from campaign.lists import heading_views, views

# The GM and a sheet's own player work its lists through the same views.
_OF_LINES: dict[str, tuple[str, views.SheetView]] = {
    "add_line": ("lines/new/", views.add),
    "edit_line": ("lines/<slug:line>/", views.edit),
    "count_line": ("lines/<slug:line>/count/", views.count),
    "delete_line": ("lines/<slug:line>/delete/", views.delete),
}

at_seat = [path(at, views.for_seat(view), name=f"seat_{name}") for name, (at, view) in _OF_LINES.items()]

in_campaign = [
    *(path(f"sheets/<slug:key>/{at}", views.for_gm(view), name=name) for name, (at, view) in _OF_LINES.items()),
    path("sheets/<slug:key>/portrait/", views.portrait, name="portrait"),
    path("lists/", heading_views.page, name="headings"),
    path("lists/new/", heading_views.add, name="add_heading"),
    path("lists/<slug:key>/", heading_views.rename, name="rename_heading"),
    path("lists/<slug:key>/up/", heading_views.move, {"up": True}, name="raise_heading"),
    path("lists/<slug:key>/down/", heading_views.move, {"up": False}, name="lower_heading"),
    path("lists/<slug:key>/retire/", heading_views.retire, {"retired": True}, name="retire_heading"),
    path("lists/<slug:key>/restore/", heading_views.retire, {"retired": False}, name="restore_heading"),
]
