from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0007_prices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="request",
            name="status",
            field=models.CharField(
                choices=[
                    ("asked", "Asked"),
                    ("handed", "Handed"),
                    ("settled", "Settled"),
                    ("rolled", "Rolled"),
                    ("withdrawn", "Withdrawn"),
                    ("called-off", "Called Off"),
                    ("lapsed", "Lapsed"),
                ],
                default="asked",
                max_length=10,
            ),
        ),
    ]
