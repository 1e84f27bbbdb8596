"""Campaigns to test against."""

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from campaign.index.texts import catch_up
from campaign.journal import Author, readers
from campaign.journal.revisions import Revision
from campaign.lists.services import revise_line
from campaign.models import Campaign, Member
from campaign.models.keys import new_key
from campaign.sheets.new_campaign import found_campaign
from rolls.demo.casts import add_casts

_demo_rows = {}


@pytest.fixture
def empty_d10(gm):
    return found_campaign(gm, "Empty D10", "d10")


@pytest.fixture
def empty_d20(gm):
    return found_campaign(gm, "Empty D20", "d20")


@pytest.fixture
def demos(gm):
    """The demos' casts, without their adventures. Built once, then copied row for row, which is much quicker."""
    if Campaign.objects.exists():  # Its rows could have the same ids.
        return add_casts(gm)
    if not _demo_rows:
        built = add_casts(gm)
        _demo_rows.update(_read_rows())
        return built
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in _demo_rows.items():
            values = ", ".join(f"({', '.join(['%s'] * len(row))})" for row in rows)
            cursor.execute(f"INSERT INTO {table} VALUES {values}", [value for row in rows for value in row])
        Member.objects.update(user=gm)
        for pk in Campaign.objects.values_list("pk", flat=True):
            # Or one test would be served the traits that another left in memory, in a campaign as old as the run.
            Campaign._base_manager.filter(pk=pk).update(stamp=new_key(), created=timezone.now())
        catch_up()
    return {campaign.system: campaign for campaign in Campaign.objects.order_by("pk")}


def _read_rows():
    for model in (*apps.get_app_config("campaign").get_models(), *apps.get_app_config("rolls").get_models()):
        table = connection.ops.quote_name(model._meta.db_table)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT * FROM {table} ORDER BY 1")
            if rows := cursor.fetchall():
                yield table, rows


@pytest.fixture
def d10(demos):
    return demos["d10"]


@pytest.fixture
def d20(demos):
    return demos["d20"]


def by_gm(campaign, token="", *, secret=False):
    return Author(campaign, "gm", token, secret=secret)


def named(campaign, name):
    """The character as it is stored now."""
    return campaign.characters.get(name=name, archived=False)


def save_line(author, character, changes, key=""):
    return revise_line(author, character, Revision(changes), key)


def render_entry(entry, campaign, reader):
    return readers._draw(entry, campaign, reader).html
