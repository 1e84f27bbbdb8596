from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0002_request_life_cycle"),
    ]

    operations = [
        migrations.AddField(
            model_name="houserules",
            name="good_hits",
            field=models.BooleanField(default=False, verbose_name="good hits hurt more"),
        ),
        migrations.AddField(
            model_name="houserules",
            name="heroes_down",
            field=models.BooleanField(
                default=False, verbose_name="at 0 vitality, player characters are down rather than dead"
            ),
        ),
        migrations.AddField(
            model_name="houserules",
            name="wound_penalties",
            field=models.BooleanField(default=False, verbose_name="wounds weigh on every roll but magic"),
        ),
    ]
