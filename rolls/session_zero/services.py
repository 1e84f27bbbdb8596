"""Setting the budget, opening and closing the link, and taking a character from its start to the GM's approval."""

from typing import Literal

from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.crypto import salted_hmac

from campaign import journal, limits
from campaign.journal import Author
from campaign.journal.undo import standing_changed
from campaign.models import Campaign, Entry, Gear, Line, Seat
from campaign.models.facts import Facts, Group
from campaign.models.seats import new_secret
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets import validation
from campaign.sheets.rows import write_sheet
from campaign.sheets.services import SheetEdit, require_room
from campaign.sheets.values import Hold, Values, blank_sheet
from rolls.models import Budget, Newcomer, OpenLink
from rolls.play.table import Table
from rolls.session_zero.making import ROTES, WISHED, Making

LINK_CLOSED = gettext_noop("This link is closed. Ask the GM for a new one.")
_WITH_THE_GM = gettext_noop("This character is already with the GM, so nothing was changed.")


class BudgetEdit(Facts):
    KIND, GROUP = "budget", Group.UPKEEP

    action: Literal["created", "edited", "removed"]


def save_budget(author: Author, changes: Values) -> None:
    """A campaign that has none gets its action system's, with these changes."""
    with journal.record(author) as recording:
        budget = Budget.of(author.campaign) or Budget.usual(author.campaign)
        recording.facts = BudgetEdit(action="edited" if budget.pk else "created")
        vars(budget).update(changes)
        validation.require(validation.field_problems(budget))
        budget.save()
        recording.discard_if_unchanged()


def remove_budget(author: Author) -> None:
    with journal.record(author) as recording:
        if budget := Budget.of(author.campaign):
            budget.delete()
            recording.facts = BudgetEdit(action="removed")


def open_link(author: Author) -> None:
    with journal.locked(author.campaign):
        OpenLink.objects.get_or_create(campaign=author.campaign)


def close_link(author: Author) -> None:
    """Those who have already started carry on."""
    with journal.locked(author.campaign):
        OpenLink.objects.filter(campaign=author.campaign).delete()


def newcomers_of(campaign: Campaign) -> QuerySet[Newcomer]:
    return Newcomer.objects.unapproved().filter(campaign=campaign).select_related("campaign").order_by("pk")


def places_left(link: OpenLink) -> int:
    """Those who still wait from an earlier link take a place too, and those who were turned away give theirs back."""
    from_before = newcomers_of(link.campaign).filter(link=None).count()
    return max(0, limits.NEWCOMERS - Newcomer.objects.filter(link=link).count() - from_before)


def begin(link: OpenLink, name: str, token: str = "") -> Newcomer:
    """A form that is sent twice has one token, and so gives one newcomer."""
    secret = (
        salted_hmac("newcomer", link.secret + token, algorithm="sha256").hexdigest()[:32] if token else new_secret()
    )
    with journal.locked(link.campaign):
        or_refuse(OpenLink.objects.filter(secret=link.secret).first(), LINK_CLOSED)
        if known := Newcomer.objects.filter(secret=secret).first():
            return known
        if not places_left(link):
            message = gettext_noop("This link has taken its %(limit)s characters. Ask the GM for a new one.")
            raise Refusal(message, limit=limits.NEWCOMERS)
        return Newcomer.objects.create(campaign=link.campaign, link=link, secret=secret, values={"name": name})


def keep(newcomer: Newcomer, making: Making) -> None:
    """This happens at every tap, so it takes no lock and wakes no page."""
    if len(making.lines) > limits.LINES:
        raise Refusal(gettext_noop("A sheet's lists hold at most %(limit)s lines."), limit=limits.LINES)
    if not Newcomer.objects.filter(pk=newcomer.pk, submitted=False).update(values=making.values, lines=making.lines):
        raise Refusal(_WITH_THE_GM)


def submit(newcomer: Newcomer, making: Making) -> None:
    with journal.locked(newcomer.campaign):
        keep(newcomer, making)
        Newcomer.objects.filter(pk=newcomer.pk).update(submitted=True, word="")


def take_back(newcomer: Newcomer) -> None:
    with journal.locked(newcomer.campaign):
        newcomers_of(newcomer.campaign).filter(pk=newcomer.pk).update(submitted=False)


def _as_shown(table: Table, key: str, shown: str) -> tuple[Newcomer, Making]:
    """The GM answers only the character that was on their page, whose fingerprint is `shown`."""
    newcomer = newcomers_of(table.campaign).filter(key=key, submitted=True).first()
    newcomer = or_refuse(newcomer, gettext_noop("This character no longer waits for your answer."))
    if (making := Making.of(newcomer, table)).fingerprint != shown:
        raise Refusal(gettext_noop("The player has changed this character since. Read it again."))
    return newcomer, making


def approve(author: Author, key: str, shown: str, name: str = "", max_vitality: int | None = None) -> None:
    """The GM may give another `name`, since the player could not know which ones are taken."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        newcomer, making = _as_shown(table, key, shown)
        require_room(author.campaign)
        sheet = blank_sheet(author.campaign, table.catalog)
        name, gear = name or making.values["name"], making.gear
        _require_free(table, name)
        values = {field: value for field, value in making.values.items() if field not in (ROTES, WISHED)}
        values |= {"max_vitality": max_vitality} if max_vitality else {}
        write_sheet(sheet, values | making.quintessence | _holding(list(gear.values())) | {"name": name})
        # A line stays beside the item if it says more than its name.
        for heading, *line in (each for each in making.lines if each not in gear or each.number or each.note):
            fields = dict(zip(("name", "number", "note"), line, strict=True))
            Line.objects.create(character=sheet.character, heading=table.catalog.headings[heading], **fields)
        for spell in making.spells:
            spell.character = sheet.character
            spell.save()
        newcomer.character_key = sheet.key
        newcomer.save(update_fields=["character_key"])
        newcomer.seat(sheet.character).save()
        recording.facts = SheetEdit(action="created", character=sheet.character.who)


def _require_free(table: Table, name: str) -> None:
    if any(not one.is_player and fold(one.name) == fold(name) for one in table.cast):
        taken = gettext_noop("An NPC is called “%(name)s”. Rename or archive it, or give another name here.")
        raise Refusal(taken, name=name)


def _holding(gear: list[Gear]) -> Values:
    """The first weapon is in hand, and the first armour is worn."""
    firsts = {each.is_weapon: each for each in reversed(gear)}.values()
    return {f"gear.{each.key}": Hold.READIED if each in firsts else Hold.CARRIED for each in gear}


@receiver(standing_changed)
def _seat_again(campaign: Campaign, entries: list[Entry], stand: bool, **_: object) -> None:
    """Undoing an approval takes the seat away with the character, so restoring it must give both back."""
    if stand and any(entry.kind == SheetEdit.KIND for entry in entries):
        for newcomer in Newcomer.objects.filter(campaign=campaign):
            if character := campaign.characters.filter(key=newcomer.character_key, seat=None).first():
                newcomer.seat(character).save()


@receiver(post_save, sender=Seat)
def _follow_the_seat(instance: Seat, update_fields: frozenset[str] | None, **_: object) -> None:
    """Or undoing the approval would let back in a player whose link the GM has renewed."""
    if update_fields and "secret" in update_fields:
        Newcomer.objects.filter(key=instance.key).update(secret=instance.secret)


def send_back(author: Author, key: str, shown: str, word: str) -> None:
    with journal.locked(author.campaign):
        newcomer, _ = _as_shown(Table(author.campaign), key, shown)
        newcomer.submitted, newcomer.word = False, word
        newcomer.save(update_fields=["submitted", "word"])


def turn_away(author: Author, key: str) -> None:
    with journal.locked(author.campaign):
        newcomers_of(author.campaign).filter(key=key).delete()
