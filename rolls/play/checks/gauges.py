from collections.abc import Sequence

from campaign import journal
from campaign.journal.recorder import Facts
from campaign.models import Entry, Rating, Trait
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play import secrecy
from rolls.play.table import Table


def move_gauge(
    author: journal.Author, keys: Sequence[str], gauge_key: str, points: int, *, secret: bool = False, reason: str = ""
) -> Entry:
    with journal.record(author, "gauge") as recording:
        table = Table(author.campaign)
        gauge = table.trait(gauge_key)
        if not gauge.is_gauge:
            raise Refusal(gettext_noop("%(name)s is not a gauge."), name=gauge.name)
        sheets = table.chosen(keys)
        recording.use(gauge, *(sheet.character for sheet in sheets))
        moves = [(sheet, move_points(sheet, gauge, points)) for sheet in sheets]
        common = {"gauge": gauge.names, "points": points, "reason": reason}
        recording.facts = common | {"moves": [move for _, move in moves]}
        if told := [move for sheet, move in moves if sheet.character.is_player]:
            recording.tell(common | {"moves": told}, secret=secret)
    return recording.entry


def move_points(sheet: Sheet, gauge: Trait, points: int) -> Facts:
    """Call it inside `journal.record`."""
    score = sheet.score(gauge)
    after = score.current + points
    if not 0 <= after <= score.value:
        raise Refusal(
            gettext_noop("%(name)s has %(current)s of %(maximum)s in %(gauge)s: it cannot go to %(after)s."),
            name=sheet.name,
            gauge=gauge.name,
            current=score.current,
            maximum=score.value,
            after=after,
        )
    rating = Rating.objects.filter(character=sheet.character, trait=gauge).first()
    rating = rating or Rating(character=sheet.character, trait=gauge, value=score.value)
    rating.current = after
    rating.save()
    return {"who": secrecy.who(sheet), "before": score.current, "after": after}
