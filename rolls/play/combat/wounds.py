from collections.abc import Sequence

from campaign import dice, journal
from campaign.models import Entry
from campaign.refusal import Refusal, gettext_noop
from rolls.play import blows
from rolls.play.table import Table
from rolls.rules.faces import Cup


def change_vitality(
    author: journal.Author,
    keys: Sequence[str],
    amount: str,
    cup: Cup,
    *,
    heals: bool,
    secret: bool = False,
    reason: str = "",
) -> Entry:
    """One throw serves for everyone. Armour reduces dice, but not a plain number."""
    notation = dice.parse(amount)
    if notation.highest < 0:
        raise Refusal(gettext_noop("The amount cannot be negative."))
    with journal.record(author, "vitality") as recording:
        table = Table(author.campaign)
        sheets = table.chosen(keys)
        if heals and all(sheet.character.vitality == sheet.character.max_vitality for sheet in sheets):
            raise Refusal(gettext_noop("There is no wound to heal."))
        aftermath = blows.Aftermath(recording, table.battle)
        thrown = blows.throw(notation, cup)
        cup.finish()
        for sheet in sheets:
            if heals:
                aftermath.heal(sheet, thrown["total"])
            else:
                aftermath.wound(sheet, thrown["total"], armoured=bool(notation.dice))
        facts, told = aftermath.close()
        common = {"heals": heals, "throw": thrown if notation.dice else None, "reason": reason}
        recording.facts = common | facts
        if told["blows"]:
            recording.tell(common | told, secret=secret)
    return recording.entry
