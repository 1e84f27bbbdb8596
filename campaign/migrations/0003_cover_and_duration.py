from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0002_open_list_of_systems"),
    ]

    operations = [
        migrations.AddField(
            model_name="condition",
            name="against",
            field=models.BooleanField(default=False, verbose_name="modifies attacks against its bearer"),
        ),
        migrations.AddField(
            model_name="condition",
            name="until",
            field=models.CharField(
                blank=True, choices=[("fight", "the fight ends")], default="", max_length=10, verbose_name="lasts until"
            ),
        ),
    ]
