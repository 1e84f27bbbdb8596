from django.db import migrations, models

import campaign.models.campaigns


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="system",
            field=models.CharField(
                choices=campaign.models.campaigns.system_choices, max_length=10, verbose_name="action system"
            ),
        ),
    ]
