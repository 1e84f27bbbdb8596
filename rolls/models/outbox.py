"""The journal is the outbox's queue: each destination keeps its own place in it, so that an act writes nothing more."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign, Member, Seat
from campaign.models.campaigns import OFFSTAGE
from campaign.models.declarations import Declaration
from campaign.models.seats import new_secret

# So many failures in a row are no passing trouble, and are shown.
LASTING = 3


class SendingProblem(models.TextChoices):
    """Only these are stored and shown, since a library's own words might quote the address."""

    SILENT = "silent", _("The other server does not answer.")
    FAILING = "failing", _("The other server answers with an error.")
    BUSY = "busy", _("Discord asks to slow down.")
    MOVED = "moved", _("The address redirects elsewhere, and Paravent does not follow.")
    FORBIDDEN = "forbidden", _("This server no longer allows that webhook’s host.")
    GONE = "gone", _("Discord no longer knows this webhook. Paste a new one, and it will get what is waiting.")
    UNKNOWN = "unknown", _("The mail server refuses this address. Check it, and save it again.")


class Destination(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    address = models.CharField(max_length=254, blank=True)
    language = models.CharField(max_length=10)
    # It has been sent all that it should of the entries up to this primary key.
    cursor = models.PositiveBigIntegerField(default=0)
    # It was up to date at this revision of the campaign.
    revision = models.BigIntegerField(default=-1)
    # It has been told of these occasions on which someone is awaited.
    told = models.JSONField(default=list)
    due = models.DateTimeField(default=timezone.now)
    # One worker alone sends to it until then. A worker that is killed lets this lapse.
    held_until = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=10, choices=SendingProblem, blank=True)

    ENDS = (SendingProblem.GONE, SendingProblem.UNKNOWN)

    class Meta:
        abstract = True

    @classmethod
    def in_use(cls) -> "models.QuerySet[Destination]":
        ended = Q(address="") | Q(problem__in=cls.ENDS) | Q(campaign__key__startswith=OFFSTAGE)
        return cls._default_manager.exclude(ended)

    @property
    def has_ended(self) -> bool:
        return self.problem in self.ENDS

    @property
    def is_failing(self) -> bool:
        return self.has_ended or self.failures >= LASTING


class Webhook(Destination):
    class Sends(models.TextChoices):
        ENTRIES = "entries", _("The table’s public entries, and who is awaited")
        AWAITED = "awaited", _("Only who is awaited")

    sends = models.CharField(max_length=10, choices=Sends, default=Sends.ENTRIES)
    # The entries up to this primary key are from before it, and are not posted even when they are corrected.
    start = models.PositiveBigIntegerField(default=0)

    declared = Declaration(file=None, admin=None)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["campaign"], name="one_webhook"),)

    def __str__(self) -> str:
        return "Discord"


class Posted(models.Model):
    """This is a message on Discord. A long entry has several, in the order of their primary keys."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posted", db_index=False)
    entry = models.SlugField(db_index=False)
    message = models.CharField(max_length=30, blank=True)
    digest = models.CharField(max_length=16)

    declared = Declaration(owner="webhook", file=None, admin=None)

    class Meta:
        indexes = (models.Index(fields=["webhook", "entry"], name="posted_entry"),)


class Contact(Destination):
    """This is how to reach the player of a seat, or a GM."""

    seat = models.OneToOneField(Seat, models.CASCADE, null=True, related_name="+")
    # Renewing the seat's link leaves this behind, so that a player who has left is told nothing more.
    seat_secret = models.CharField(max_length=40, blank=True)
    member = models.OneToOneField(Member, models.CASCADE, null=True, related_name="+")
    discord_id = models.CharField(max_length=20, blank=True)
    # The links in its mail begin with `site`, unless the server has a public address, and end with `token`.
    site = models.CharField(max_length=300, blank=True)
    token = models.CharField(max_length=40, default=new_secret, unique=True)
    is_asked = models.BooleanField(default=False)
    is_confirmed = models.BooleanField(default=False)
    # Each request for a confirmation that goes unanswered makes the next one wait longer.
    unanswered = models.PositiveIntegerField(default=0)
    quiet_until = models.DateTimeField(default=timezone.now)

    CURRENT = Q(member__user__is_active=True) | Q(
        seat__secret=F("seat_secret"), seat__character__is_player=True, seat__character__archived=False
    )

    declared = Declaration(file=None, admin=None)

    def __str__(self) -> str:
        return str(self.seat or self.member)

    @classmethod
    def in_use(cls) -> "models.QuerySet[Destination]":
        return super().in_use().filter(cls.CURRENT, Q(is_confirmed=True) | Q(is_asked=False))

    @property
    def character_key(self) -> str:
        """It is blank for a GM."""
        return self.seat.character.key if self.seat and self.seat.character else ""
