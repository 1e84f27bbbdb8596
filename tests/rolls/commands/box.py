from rolls.commands.line import cut
from rolls.commands.parser import read
from rolls.magic.services import save_spell
from rolls.play.table import Table
from tests.tables import by_gm, named


def reading(campaign, line):
    return read(cut(line), Table(campaign), "gm")


def preview(client, campaign, line):
    return client.get(f"{campaign.get_absolute_url()}command/preview/", {"command": line})


def run(campaign, *lines):
    """Gives the newest entry."""
    for line in lines:
        reading(campaign, line).run(by_gm(campaign))
    return campaign.entries.order_by("-pk").first()


def save(campaign, caster, **choices):
    return save_spell(by_gm(campaign), named(campaign, caster).key, choices)


def sides(campaign, line):
    """Each side as (name, traits, dice or chances, difficulty)."""
    return [
        (
            each.sum.who.name if each.roller else "",
            "+".join(t.key for t in each.traits),
            each.sum.size,
            each.check.difficulty,
        )
        for each in reading(campaign, line).about["preview"].ready.attempts
    ]
