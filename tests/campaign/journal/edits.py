"""Small edits, each its own entry."""

from contextlib import contextmanager

from campaign import journal
from campaign.journal.notes import Note
from campaign.models import Carried, Character, Condition, Gear, Rating, Trait
from tests.tables import by_gm


@contextmanager
def record(campaign, token=""):
    with journal.record(by_gm(campaign, token)) as recording:
        recording.facts = Note(text="An edit")
        yield recording


def entry_of(campaign, edit, token=""):
    with record(campaign, token) as recording:
        edit()
    return recording.entry


def create(campaign, name="Bob", vitality=12):
    with record(campaign) as recording:
        character = Character.objects.create(campaign=campaign, name=name, vitality=vitality, max_vitality=12)
    return character, recording.entry


def change(campaign, row, token="", **values):
    with record(campaign, token) as recording:
        for name, value in values.items():
            setattr(row, name, value)
        row.save(update_fields=values)
    return recording.entry


def everything():
    return [
        list(model.objects.order_by("pk").values()) for model in (Character, Rating, Carried, Condition, Trait, Gear)
    ]
