from typing import Any

from django.db import migrations

HEADINGS = (
    ("identity", "Identité", "Identity"),
    ("backgrounds", "Historiques", "Backgrounds"),
    ("merits-and-flaws", "Atouts et handicaps", "Merits and flaws"),
    ("belongings", "Possessions", "Belongings"),
)


def give_starters(apps: Any, _schema_editor: Any) -> None:
    """Older campaigns get what a new one starts with."""
    heading, gauges = apps.get_model("campaign", "Heading"), apps.get_model("campaign", "Trait").objects
    heading.objects.bulk_create(
        heading(campaign=campaign, key=key, name_fr=french, name_en=english, order=order)
        for campaign in apps.get_model("campaign", "Campaign").objects.all()
        for order, (key, french, english) in enumerate(HEADINGS)
    )
    heading.objects.filter(key="belongings").update(players_count=True)
    gauges.filter(kind="gauge", key="willpower").update(refills=True)
    gauges.filter(kind="gauge", key="paradox").update(players_spend=False)
    gauges.filter(kind="gauge", key="experience").update(players_raise=False)


class Migration(migrations.Migration):
    # Apart from the tables that it fills: PostgreSQL cannot do both in one transaction.
    dependencies = [("campaign", "0007_lists_and_rest")]

    operations = [migrations.RunPython(give_starters, migrations.RunPython.noop)]
