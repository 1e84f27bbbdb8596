from functools import partial

from django.urls import URLPattern, path

from campaign.access.gms import gm_view
from campaign.catalog import services, views


def _acts(
    folder: str, noun: str, listing: views.ListView, save: views.Act, move: views.Act | None = None
) -> list[URLPattern]:
    """Return the routes of the buttons on a listed row."""
    acts = [
        ("retire", "retire", partial(save, changes={"retired": True})),
        ("restore", "restore", partial(save, changes={"retired": False})),
    ]
    if move:
        acts += [("up", "raise", partial(move, up=True)), ("down", "lower", partial(move, up=False))]
    return [
        path(f"{folder}/<slug:key>/{step}/", views.act_on_row, {"act": act, "listing": listing}, f"{verb}_{noun}")
        for step, verb, act in acts
    ]


in_campaign = [
    path("traits/", gm_view(views.traits), name="traits"),
    path("traits/new/", views.edit_trait, name="new_trait"),
    path("traits/<slug:key>/edit/", views.edit_trait, name="edit_trait"),
    *_acts("traits", "trait", views.traits, services.save_trait, services.move_trait),
    path("gear/", gm_view(views.gear), name="gear"),
    path("gear/new/", views.edit_gear, name="new_gear"),
    path("gear/<slug:key>/edit/", views.edit_gear, name="edit_gear"),
    *_acts("gear", "gear", views.gear, services.save_gear),
    path("lists/", gm_view(views.headings), name="headings"),
    path("lists/new/", views.add_heading, name="add_heading"),
    path("lists/<slug:key>/", views.edit_heading, name="rename_heading"),
    *_acts("lists", "heading", views.headings, services.save_heading, services.move_heading),
]
