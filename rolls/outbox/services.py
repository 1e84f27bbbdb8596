"""Setting up where messages go. None of it is journalled: an entry would carry an address into exports."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language, gettext

from campaign import journal
from campaign.models import Campaign, Member, Seat
from campaign.models.seats import new_secret
from campaign.refusal import Refusal, gettext_noop, or_refuse
from rolls.models.outbox import Contact, SendingProblem, Webhook
from rolls.outbox import discord, sender, webhooks
from rolls.outbox.delivery import Failure, after_failure, newest_entry


def webhook_of(campaign: Campaign) -> Webhook | None:
    return Webhook.objects.filter(campaign=campaign).first()


def set_webhook(campaign: Campaign, address: str, sends: str) -> None:
    """A blank address keeps the present one. A new one takes up the journal where the old one had stopped."""
    with journal.locked(campaign):
        old, newest = webhook_of(campaign), newest_entry(campaign)
        hooks, language = Webhook.objects.filter(campaign=campaign), get_language() or "en"
        if sends not in Webhook.Sends:
            hooks.delete()
        elif address and not (old and old.address == address and not old.has_ended):
            cursor = old.cursor if old and old.sends == sends else newest
            hooks.delete()
            hooks.create(
                campaign=campaign, address=address, sends=sends, language=language, cursor=cursor, start=cursor
            )
        elif old and old.sends != sends:
            hooks.update(sends=sends, start=newest)
        elif address:
            hooks.update(language=language)
        transaction.on_commit(sender.wake)


def send_test(campaign: Campaign) -> None:
    """It goes at once, so that the GM can be told how it went. If it arrives, what was waiting follows."""
    hook = or_refuse(webhook_of(campaign), gettext_noop("Paste a webhook’s address first."))
    row, text = Webhook.objects.filter(pk=hook.pk), gettext("Paravent will post here for **%(name)s**.")
    problem = (
        hook.problem if hook.has_ended or (hook.problem == SendingProblem.BUSY and hook.due > timezone.now()) else ""
    )
    if not problem:
        try:
            webhooks.call(hook.address, text % {"name": discord.MARKUP.escape(campaign.name)})
        except Failure as failure:
            problem = failure.problem
            row.update(**after_failure(hook, failure))
    if problem:
        raise Refusal(gettext_noop("The test did not arrive. %(problem)s"), problem=SendingProblem(problem).label)
    row.update(failures=0, problem="", due=timezone.now())


def contact_of(who: Seat | Member) -> Contact:
    """It is unsaved if there is none."""
    whose = {"seat": who, "seat_secret": who.secret} if isinstance(who, Seat) else {"member": who}
    return Contact.objects.filter(**whose).first() or Contact(campaign=who.campaign, **whose)


def set_contact(who: Seat | Member, site: str, *, address: str | None = None, discord_id: str | None = None) -> None:
    with journal.locked(who.campaign):
        contact = contact_of(who)
        if not contact.pk:
            Contact.objects.filter(seat=contact.seat, member=contact.member).delete()
            contact.save()
        values = {"site": site, "language": get_language()} | ({} if discord_id is None else {"discord_id": discord_id})
        Contact.objects.filter(pk=contact.pk).update(**values)
        if address is not None and (address != contact.address or not contact.is_confirmed or contact.has_ended):
            token = contact.token if address == contact.address else new_secret()
            _start_again(contact, address=address, token=token, is_asked=False, is_confirmed=False)


def confirm(contact: Contact) -> None:
    if not contact.is_confirmed:
        _start_again(contact, is_confirmed=True, unanswered=0, cursor=newest_entry(contact.campaign))


def stop(contact: Contact) -> None:
    _start_again(contact, address="", is_confirmed=False)


def _start_again(contact: Contact, **values: object) -> None:
    """This ends the lease, so that a mail on its way is not taken to have gone to the new address."""
    now = timezone.now()
    values |= {"revision": -1, "failures": 0, "problem": "", "due": now, "held_until": now}
    if not values.get("unanswered", contact.unanswered):
        values["quiet_until"] = now
    Contact.objects.filter(pk=contact.pk, token=contact.token).update(**values)
    transaction.on_commit(sender.wake)
