"""Loading the table for a plan, then showing it or doing it: `rules/combat` works both out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256

from campaign import journal
from campaign.models import Entry
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Who
from rolls.play import life_cycle
from rolls.play.life_cycle import Status
from rolls.play.played import Unquoted, entry_for
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.dice.faces import Cup, RandomCup
from rolls.rules.events import Blow, Event, GaugeMoved, Lifted, Notice, Overruled, Rule, is_kept_secret
from rolls.rules.plans import Plan, Ready, Rolls


@dataclass(frozen=True)
class Preview:
    """All that is shown of a plan before it is done.

    Its fingerprint is made from its `repr`, which leaves out the plan itself: a reason can be typed afterwards.
    """

    plan: Plan = field(repr=False)
    ready: Ready
    events: list[Event]
    # The players whose requests it would answer, and those whose handed-out rolls it may make impossible.
    answers: list[Who]
    lapses: list[Who]
    # The targets whose wish to parry it ignores, and the unseen whose part the players will not be told.
    unparried: Sequence[Who] = ()
    unseen: Sequence[Who] = ()
    # It answers a whisper, so only the player who whispered will read it.
    is_whispered: bool = False

    @property
    def is_secret(self) -> bool:
        return self.plan.secret or is_kept_secret(self.events)

    @property
    def gauge_moves(self) -> list[GaugeMoved]:
        return [event for event in self.events if isinstance(event, GaugeMoved)]

    @property
    def cures(self) -> list[Blow]:
        """Return the cures that take no die."""
        return [event for event in self.events if isinstance(event, Blow)]

    @property
    def lifted(self) -> list[Lifted]:
        return [event for event in self.events if isinstance(event, Lifted)]

    @property
    def notices(self) -> list[Notice]:
        return [event for event in self.events if isinstance(event, Notice)]

    @property
    def overruled(self) -> list[Rule]:
        return list(dict.fromkeys(each.for_gm for each in self.events if isinstance(each, Overruled) and each.for_gm))

    @property
    def has_consequences(self) -> bool:
        """Tell whether it does more than write an entry that shows the dice."""
        touches_others = set(self.plan.characters) - {intent.who for intent in self.plan.intents}
        told = [notice for notice in self.notices if notice.what != "secret" or not self.plan.secret]
        requests = self.answers or self.lapses or self.unparried
        costs = self.gauge_moves or self.ready.has_stakes
        return bool(told or costs or self.overruled or requests or self.unseen or touches_others)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self)


def fingerprint(shown: object) -> str:
    return sha256(repr(shown).encode()).hexdigest()[:16]


def require_as_shown(now: object, shown: str) -> None:
    """`shown` is the fingerprint that came with the preview. It is empty if the GM did not wait for one."""
    if shown and shown != fingerprint(now):
        raise Refusal(gettext_noop("This has changed since it was shown, so nothing was done. Check it and try again."))


def preview(table: Table, plan: Plan, answering: str = "") -> Preview:
    """Every refusal comes from here, before a die is rolled: none may depend on how the dice fall."""
    plan = plan.kept_secret(table.secret)
    ready, draft = engine.foresee(table.state(plan.characters), plan)
    secret = plan.secret or is_kept_secret(draft.events)
    answered = life_cycle.answered_by(table, plan, answering, secret=secret)
    lapsing = []
    if any(request.is_handed for request in table.open_requests):
        life_cycle.refuse_to_waste_dice(life_cycle.lapsing(table, draft.state, answered))
        at_worst = draft.state
        for key in ready.at_risk:
            at_worst = at_worst.changed(key, vitality=replace(at_worst.actors[key].vitality, points=0))
        lapsing = life_cycle.lapsing(table, at_worst, answered)
    requests = answered, lapsing, life_cycle.ignored_parries(table, plan)
    answers, lapses, unparried = ([request.character.who for request in each] for each in requests)
    unseen = [] if secret else [actor.who for actor in draft.state.unseen_among(plan.characters)]
    is_whispered = not secret and any(request.is_whispered for request in answered)
    return Preview(plan, ready, draft.events, answers, lapses, unparried, unseen, is_whispered)


def perform(
    author: journal.Author,
    plan: Plan,
    cup: Cup | None = None,
    *,
    shown: str = "",
    answering: str = "",
    made: Rolls | None = None,
    table: Table | None = None,
    under: str = "",
    audience: str = EVERYONE,
) -> Entry:
    """`answering` is the key of the request that this settles, and `made` the rolls already made for it.

    `under` and `audience` are the post and the audience of a request that has had to be closed beforehand.
    A caller that holds the lock, and has written nothing since it read its `table`, can spare a second reading.
    """
    with journal.record(author) as recording:
        table = table or Table.of(author)
        recording.file_under(under)
        if answering:
            life_cycle.find_open(table, author, answering)
        if shown or table.open_requests:
            require_as_shown(preview(table, plan, answering), shown)
        play(recording, table, plan, cup, answering, made, audience)
    return recording.entry


def play(
    recording: journal.Recording,
    table: Table,
    plan: Plan,
    cup: Cup | None = None,
    answering: str = "",
    made: Rolls | None = None,
    audience: str = EVERYONE,
) -> None:
    """Play a plan in an entry that the caller has opened."""
    plan = plan.kept_secret(recording.author.secret)
    before = table.state(plan.characters)
    after, events = engine.resolve(before, plan, cup or RandomCup(), made)
    secret = plan.secret or is_kept_secret(events)
    answered = life_cycle.answered_by(table, plan, answering, secret=secret)
    recording.file_under(next((each.post for each in answered if each.post), ""))
    close = partial(life_cycle.close, table, by=recording.entry.key)
    close(life_cycle.lapsing(table, after, answered), Status.LAPSED)
    unquoted = life_cycle.unquoted(answered, plan, answering)
    audience = next((each.audience for each in answered if each.is_whispered), audience)
    # A player who rolled against a whisperer learns from their card that the roll is over.
    is_untold = secret or any(each.is_whispered and each.players != audience for each in answered)
    close([each for each in answered if each not in unquoted], Status.SETTLED, leave_card=is_untold)
    close(unquoted, Status.ROLLED)
    if after != before:
        after = table.save(after, events, recording)
    kind, story = entry_for(plan), Story(before, after, events, for_gm=True)
    plan = kind.keep(plan, story, table, recording)
    recording.use(*table.rows_behind(plan.characters, events))

    recording.facts = kind.of(plan, story)
    if recording.facts and (
        said := tuple(Unquoted(who=each.character.who, text=each.planned.reason) for each in unquoted)
    ):
        recording.facts = recording.facts.model_copy(update={"said": said})
    if told := kind.of(plan, Story(before, after, events, for_gm=False)):
        recording.tell(told, secret=secret, audience=audience)
