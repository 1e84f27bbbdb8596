from django.urls import path

from campaign.lists import views

# The GM and a sheet's own player work its lists through the same views.
_OF_LINES: dict[str, tuple[str, views.SheetView]] = {
    "add_line": ("lines/new/", views.add),
    "edit_line": ("lines/<slug:line>/", views.edit),
    "count_line": ("lines/<slug:line>/count/", views.count),
    "delete_line": ("lines/<slug:line>/delete/", views.delete),
}

at_seat = [path(at, views.for_seat(view), name=f"seat_{name}") for name, (at, view) in _OF_LINES.items()]

in_campaign = [path(f"sheets/<slug:key>/{at}", views.for_gm(view), name=name) for name, (at, view) in _OF_LINES.items()]
