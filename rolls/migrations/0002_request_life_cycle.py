from typing import Any

from django.db import migrations, models

STATUSES = ["asked", "handed", "settled", "withdrawn", "called-off", "lapsed"]


def reshape(apps: Any, schema_editor: Any) -> None:
    """An attack becomes a list of one strike, and an attack with no attacker a wish to parry."""
    for request in apps.get_model("rolls", "Request").objects.all():
        plan = request.plan
        if "sides" in plan:
            request.kind, rollers = "roll", [side["who"] for side in plan["sides"]]
        elif plan["attacker"]:
            request.kind, rollers = "attack", [plan["attacker"], plan["target"] if plan["parry"] else ""]
            whole = {name: plan.pop(name) for name in ("force", "in_turn", "secret", "reason")}
            request.plan = whole | {"strikes": [{"targets": [plan.pop("target")]} | plan]}
        else:
            request.kind, rollers = "parry", [plan["target"]]
            request.plan = {"who": plan["target"], "reason": plan["reason"]}
        players = request.campaign.characters.filter(key__in=rollers, is_player=True).values_list("key", flat=True)
        request.status, request.players = "asked" if request.from_player else "handed", " ".join(players)
        request.save()
    if schema_editor.connection.vendor == "postgresql":
        # It will not alter a table while checks on its rows are still deferred.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("rolls", "0001_initial")]

    operations = [
        migrations.AddField("request", "kind", models.CharField(max_length=20, default=""), preserve_default=False),
        migrations.AddField("request", "players", models.TextField(blank=True)),
        migrations.AddField(
            "request",
            "status",
            models.CharField(
                max_length=10, default="asked", choices=[(each, each.replace("-", " ").title()) for each in STATUSES]
            ),
        ),
        migrations.RunPython(reshape),
        migrations.RemoveField("request", "from_player"),
        migrations.RemoveField("request", "awaited"),
    ]
