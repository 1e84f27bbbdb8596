"""The index itself is no part of the schema: `campaign.index.building` makes it once all migrations are applied."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0009_codex"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="entry",
            name="facts_shown",
        ),
        migrations.RemoveField(
            model_name="entry",
            name="told_shown",
        ),
    ]
