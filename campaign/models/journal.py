import logging
from datetime import datetime
from typing import NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models.campaigns import Campaign
from campaign.models.declarations import Declaration
from campaign.models.facts import Facts, Group, Unreadable, in_every_language, read_facts
from campaign.models.keys import new_key
from campaign.models.pages import unspoilt

EVERYONE = "all"
GM_ONLY = "gm"
FOR_ONE_PLAYER = ~models.Q(audience=EVERYONE) & ~models.Q(audience=GM_ONLY)


def _stamp(created: datetime) -> str:
    return f"{int(created.timestamp()):08x}"


class Entry(models.Model):
    """It records one thing that happened. `facts` stores the GM's version and `told` the players'.

    Only a correction changes them afterwards, and `revised_by` then changes too.
    """

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="entries", db_index=False, verbose_name=_("campaign")
    )
    key = models.SlugField(default=new_key, db_index=False)
    kind = models.CharField(_("kind"), max_length=20)
    format = models.PositiveSmallIntegerField(default=1)
    actor = models.CharField(_("by"), max_length=150, blank=True)
    created = models.DateTimeField(_("created"), default=timezone.now)
    token = models.CharField(max_length=64, blank=True)
    # It is EVERYONE, GM_ONLY, or the key of a character whose player may read `told`. See `readers.addressed_to` too.
    audience = models.CharField(_("audience"), max_length=60, default=GM_ONLY)
    facts = models.JSONField(default=dict)
    told = models.JSONField(null=True)
    facts_index = models.TextField(blank=True)
    told_index = models.TextField(blank=True)
    uses = models.TextField(blank=True)
    undoable = models.BooleanField(default=True)
    # Entries go only with their whole campaign, so no deletion needs to follow this link.
    undone_by = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    # This is the last entry that restored it, or that rewrote it by making or undoing a correction.
    revised_by = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )

    # The campaign file and the admin site each have code of their own for entries.
    declared = Declaration(file=None, admin=None)

    class Meta:
        verbose_name = _("journal entry")
        verbose_name_plural = _("journal entries")
        indexes = (
            models.Index(fields=["campaign", "id"], name="entry_order"),
            models.Index(fields=["campaign", "kind", "id"], name="entry_kind"),
            models.Index(fields=["campaign", "id"], condition=FOR_ONE_PLAYER, name="entry_private"),
            models.Index(
                fields=["campaign", "undone_by"], condition=models.Q(undone_by__isnull=False), name="entry_undone"
            ),
            models.Index(
                fields=["campaign", "revised_by"], condition=models.Q(revised_by__isnull=False), name="entry_revised"
            ),
        )
        constraints = (
            models.UniqueConstraint(fields=["campaign", "key"], name="entry_key"),
            models.UniqueConstraint(fields=["campaign", "token"], condition=~models.Q(token=""), name="entry_once"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

    @classmethod
    def now(cls, **fields: object) -> "Entry":
        """Its key ends with its time, which days.js reads: pages of the same play then differ by their keys alone."""
        created = timezone.now()
        return cls(key=new_key() + _stamp(created), created=created, **fields)

    @property
    def key_tells_time(self) -> bool:
        return self.key.endswith(_stamp(self.created))

    @property
    def ref(self) -> str:
        return f"entry:{self.key}"

    @property
    def stands(self) -> bool:
        return self.undone_by_id is None

    @property
    def is_secret(self) -> bool:
        """It has a players' version that the table has not been given."""
        return self.told is not None and self.audience == GM_ONLY

    @property
    def is_private(self) -> bool:
        """One player was told, and not the table."""
        return self.audience not in (EVERYONE, GM_ONLY)

    @property
    def may_be_revealed(self) -> bool:
        """It is a secret, or the outcome of what a player asked for in private. Private words never are."""
        if not self.is_private:
            return self.is_secret
        told = self.for_players
        return told.GROUP is not Group.REVEALS and (told.holds_dice or told.GROUP is Group.FIGHTS)

    @property
    def for_gm(self) -> Facts:
        return self._read(self.facts)

    @property
    def for_players(self) -> Facts:
        return self._read(self.told)

    def to_tell(self, facts: Facts, words: str) -> str:
        """Return what the players' version holds of these words."""
        return words if facts.to_tell(words) == words else facts.to_tell(unspoilt(words, self.campaign_id))

    def keep(self, facts: Facts, told: Facts | None) -> None:
        assert told is None or (told.TOLD and told.KIND == facts.KIND)
        self.kind, self.format = facts.KIND, facts.FORMAT
        self.facts = facts.as_json()
        self.told = self.facts if told is facts else told.as_json() if told else None
        self.index(facts, told)

    def index(self, facts: Facts, told: Facts | None) -> None:
        """Set the words of each version. They come from the facts, since drawing them would double a roll's cost."""
        shown = told.without_secrets() if told else None
        self.facts_index = facts.index
        self.told_index = self.facts_index if shown is facts else shown.index if shown else ""
        if self.is_secret:
            self.facts_index = f"{self.facts_index} {in_every_language('secret')}".strip()

    def _read(self, stored: object) -> Facts:
        try:
            return read_facts(self.kind, self.format, stored)
        except ValueError as error:
            logging.getLogger(__name__).warning("The journal entry “%s” cannot be read: %s", self, error)
            return Unreadable()


class EntryHead(NamedTuple):
    """It holds enough to list an entry, and all that can change in how it is drawn."""

    pk: int
    key: str
    undone_by: int | None
    revised_by: int | None
    audience: str
    kind: str
    token: str


class Change(models.Model):
    """It records what an entry did to one row: `before` is null for a creation and `after` for a deletion."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="changes")
    ref = models.CharField(max_length=80)
    # It is blank where the entry only claims `ref`, so that entries with the same claim are undone in order.
    model = models.CharField(max_length=40, blank=True)
    row = models.BigIntegerField(null=True)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    declared = Declaration(owner="entry", file=None, admin=None)
