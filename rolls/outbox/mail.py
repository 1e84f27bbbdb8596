"""A mail says that there is a reason to come back. It never says what was written, and holds no invitation."""

import smtplib

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from campaign.journal.readers import addressed_to
from campaign.models.facts import Group, kinds_in, mention
from campaign.models.journal import EVERYONE
from rolls.models.outbox import Contact, SendingProblem
from rolls.outbox.delivery import Delivery, Failure, Later, in_seconds, newest_entry
from rolls.play.table import Table
from rolls.post.entries import Post, Reminder
from rolls.post.waiting import awaited

QUIET_SECONDS = 3600
_SECONDS_BETWEEN_ASKS = 30


def send(delivery: Delivery[Contact]) -> None:
    (_notify if delivery.to.is_confirmed else _ask_to_confirm)(delivery)


def _ask_to_confirm(delivery: Delivery[Contact]) -> None:
    """Anyone with a seat can type a stranger's address, so these come further and further apart."""
    contact = delivery.to
    _mail(delivery, gettext("Confirm your address"), "confirm")
    quiet_until = in_seconds(_SECONDS_BETWEEN_ASKS * 2**contact.unanswered)
    delivery.note(is_asked=True, unanswered=contact.unanswered + 1, quiet_until=quiet_until)


def _notify(delivery: Delivery[Contact]) -> None:
    contact = delivery.to
    table, key, newest = Table(contact.campaign), contact.character_key, newest_entry(contact.campaign)
    waits = awaited(table) if table.rules.by_post else []
    own = [each.occasion for each in waits if each.occasion and (each.who.key if each.who else "") == key]
    fresh = contact.campaign.entries.filter(pk__gt=contact.cursor, pk__lte=newest, undone_by=None)
    reminders = fresh.filter(kind=Reminder.KIND, told_index__contains=mention(key))
    is_awaited = any((each.who.key if each.who else "") == key for each in waits)
    if (own and own != contact.told) or (is_awaited and reminders.exists()):
        _mail(delivery, gettext("The table is waiting on you"), "notice")
    elif (key or any(each.private for each in table.open_requests)) and fresh.filter(_written_to(key)).exists():
        _mail(delivery, gettext("Someone has written to you"), "notice")
    else:
        delivery.note(cursor=newest)
        return
    delivery.note(cursor=newest, told=own or contact.told, quiet_until=in_seconds(QUIET_SECONDS))


def _written_to(key: str) -> Q:
    if not key:
        return Q(kind=Post.KIND) & ~Q(audience=EVERYONE) & ~Q(told__has_key="to")
    kinds = [kind for group in (Group.NOTES, Group.ANSWERS, Group.REVEALS) for kind in kinds_in(group)]
    return (Q(audience=key, kind__in=kinds) & ~Q(kind=Post.KIND)) | addressed_to(key)


def _mail(delivery: Delivery[Contact], reason: str, template: str) -> None:
    contact = delivery.to
    if contact.quiet_until > timezone.now():
        delivery.note(due=contact.quiet_until)
        raise Later
    site = settings.PARAVENT_URL or contact.site
    links = {name: site + reverse(f"{name}_mail", args=[contact.token]) for name in ("confirm", "stop")}
    page = site + (contact.seat or contact.campaign).get_absolute_url()
    body = render_to_string(f"outbox/{template}.txt", {"contact": contact, "reason": reason, "page": page, **links})
    headers = {
        "List-Unsubscribe": f"<{links['stop']}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    subject = " ".join(f"{contact.campaign.name} · {reason}".split())
    try:
        EmailMessage(subject, body, to=[contact.address], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as refusal:
        is_final = all(code >= 500 for code, _ in refusal.recipients.values())
        raise Failure(SendingProblem.UNKNOWN if is_final else SendingProblem.FAILING) from None
    except (smtplib.SMTPResponseException, smtplib.SMTPNotSupportedError):
        raise Failure(SendingProblem.FAILING) from None
    except OSError:
        raise Failure(SendingProblem.SILENT) from None
