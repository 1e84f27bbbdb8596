"""A campaign as a file, written row by row. It is the campaign of one moment, though play goes on meanwhile."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from django.contrib.auth.models import User
from django.db.models import Max, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.text import slugify
from pydantic_core import from_json, to_json

from campaign.journal.invariants import problems_of
from campaign.models import Campaign
from campaign.pictures.store import content_of, in_use
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json
from rolls.campaign_file import coherence, entries, layout, parser
from rolls.campaign_file.coherence import JournalLinks
from rolls.campaign_file.faults import FileFault, checked
from rolls.campaign_file.steps import Steps, one_moment
from rolls.campaign_file.tables import table_of
from rolls.campaign_file.window import HEAVIEST, is_too_heavy, values_in

_text = partial(Cast, output_field=TextField())
_BATCH = 250
# A picture takes about as long to write as this many entries.
_ENTRIES_PER_PICTURE = 10


def filename_of(campaign: Campaign) -> str:
    return f"{slugify(campaign.name) or 'campaign'}-{timezone.localdate()}.paravent.json"


def exporting(campaign: Campaign, output: IO[bytes]) -> Steps[Refusal | None]:
    """Return the reason why the import would refuse the file, if it would."""
    while True:
        export = _Export(campaign, output)
        yield from export.writing()
        # Pictures never change, and past entries only by a correction: one that came meanwhile means starting again.
        overtaken = campaign.entries.filter(pk__lte=export.newest, revised_by__gt=export.newest).exists()
        _as_it_is_now(campaign)
        if not overtaken:
            return export.obstacles[0] if export.obstacles else None
        output.seek(0)
        output.truncate()


def _as_it_is_now(campaign: Campaign) -> Campaign:
    for found in Campaign.objects.filter(pk=campaign.pk):
        return found
    raise Refusal(gettext_noop("This campaign no longer exists."))


class _Export:
    def __init__(self, campaign: Campaign, output: IO[bytes]) -> None:
        with one_moment():
            self._campaign = campaign = _as_it_is_now(campaign)
            self._table, self._places = table_of(campaign)
            self._problems = problems_of(campaign)
            self._pictures = list(in_use(campaign).order_by("pk"))
            self.newest: int = campaign.entries.aggregate(newest=Max("pk"))["newest"] or 0
            self._work = campaign.entries.count() + _ENTRIES_PER_PICTURE * len(self._pictures)
        self._output, self._done, self._table_weight = output, 0, 0
        self.obstacles: list[Refusal] = []

    def writing(self) -> Steps[None]:
        links = self._check_table()
        members = self._table | ({"pictures": self._picture_rows()} if self._pictures else {})
        for rank, (name, value) in enumerate((members | {"journal": self._entry_rows(links)}).items()):
            self._output.write(b'%s\n"%s": ' % (b"," if rank else b"{", name.encode()))
            if isinstance(value, list | Iterator):
                yield from self._writing_list(name, value)
            else:
                self._output.write(to_json(value))
        self._output.write(b"\n}\n")
        try:
            parser.require_size(self._output.tell())
            if links and not self.obstacles:
                links.require_all_met()
        except Refusal as obstacle:
            self.obstacles.insert(0, obstacle)

    def _writing_list(self, name: str, rows: Iterable[Json]) -> Steps[None]:
        """Each row has a line of its own."""
        self._output.write(b"[")
        for place, row in enumerate(rows):
            self._output.write((b",\n" if place else b"\n") + (line := to_json(row)))
            self._table_weight += values_in(row) if name in self._table else 0
            if not self.obstacles and (self._table_weight > HEAVIEST or is_too_heavy(line.decode())):
                self.obstacles.append(FileFault(Refusal(parser.TOO_HEAVY), name, place))
            yield self._done / max(self._work, 1)
        self._output.write(b"\n]")

    def _check_table(self) -> JournalLinks | None:
        outline = {"pictures": [{"key": picture.key, "content": ""} for picture in self._pictures], "journal": []}
        try:
            file = checked(layout.CAMPAIGN.validate_python, self._table | outline)
            links = coherence.verify(file)
            coherence.refuse_damage(self._problems, self._places)
        except Refusal as obstacle:
            self.obstacles.append(obstacle)
            return None
        return links

    def _picture_rows(self) -> Iterator[Json]:
        for picture in self._pictures:
            self._done += _ENTRIES_PER_PICTURE
            yield {"key": picture.key, "content": b64encode(content_of(picture) or b"").decode()}

    def _entry_rows(self, links: JournalLinks | None) -> Iterator[Json]:
        for place, stored in enumerate(_journal(self._campaign, self.newest)):
            row, reading = entries.written(stored, "journal", place)
            if isinstance(reading, FileFault):
                self.obstacles = self.obstacles or [reading]
            elif links:
                links.see(place, reading)
            self._done += 1
            yield row


def _journal(campaign: Campaign, newest: int) -> Iterator[Json]:
    past = campaign.entries.filter(pk__lte=newest).order_by("pk")
    undos: dict[int | None, str] = dict(past.filter(kind="undo").values_list("pk", "key"))
    # The name of an account is half of a login.
    accounts = set(User.objects.values_list("username", flat=True))
    columns = ("pk", "key", "kind", "format", "created", "actor", "audience", "undone_by")
    last = 0
    while batch := list(past.filter(pk__gt=last).values_list(*columns, _text("facts"), _text("told"))[:_BATCH]):
        last = batch[-1][0]
        for _, key, kind, stored_format, at, by, audience, undo, facts, told in batch:
            entry = {"key": key, "kind": kind, "format": stored_format, "at": at.isoformat()}
            entry |= {"by": "" if by in accounts else by, "audience": audience, "undone_by": undos.get(undo)}
            whole = from_json(facts)
            yield entry | {"facts": whole, "told": whole if told == facts else told and from_json(told)}
