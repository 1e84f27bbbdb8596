"""What players ask for, and the GM's answers. A private one keeps both the question and the reply from the table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from campaign import journal, limits
from campaign.journal.notes import tidied
from campaign.models import Campaign, Character, Entry
from campaign.models.facts import Facts, Group
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Name, Names, Prose, Who, to_json
from rolls.models import Request
from rolls.play import life_cycle
from rolls.play.life_cycle import Status
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.checks import Roll
from rolls.rules.combat import mobs
from rolls.rules.plans import Intent, Plan
from rolls.tasks import services as tasks


class Answer(Facts):
    KIND, GROUP, TOLD = "answer", Group.ANSWERS, True
    CORRECTABLE = "text"

    who: Who
    # Neither a yes nor a no: the GM only replies, or rolls.
    granted: Flag | None = None
    asked: Literal["action", "magic", "attack", "parry", "words", "dot"]
    traits: tuple[Names, ...] = ()
    spell: Name = ""
    # The player's words, then the GM's.
    reason: Prose = ""
    text: Prose = ""
    private: Flag = False
    aloud: Flag = False

    @property
    def is_only_a_reply(self) -> bool:
        """Nothing in it is the player's, so their name must not head it."""
        return bool(self.under and self.text) and self.granted is None


def ask(author: journal.Author, plan: Plan, *, post: str = "", private: bool = False, is_orders: bool = False) -> None:
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        table = Table(author.campaign)
        asker = table.sheet(plan.intents[0].who).character
        waiting = ((each.planned, each.post, each.private) for each in table.open_requests if each.is_asked)
        if (plan, post, private) in waiting:
            raise journal.AlreadyDone
        if isinstance(plan, Roll) and plan.targets and not set(plan.targets) <= {one.key for one in table.in_view}:
            raise Refusal(gettext_noop("That target is no longer in view."))
        # Tried without the hidden, so that a refusal cannot tell them from the absent.
        seen = table.state(plan.characters).without_hidden(asker.key)
        engine.foresee(seen, plan.aimed(seen))
        open_request(table, author, plan, [asker], Status.ASKED, post=post, private=private, is_orders=is_orders)


def withdraw(author: journal.Author, player: str, key: str) -> None:
    """A player takes back their own request, or puts away the card of one that has ended."""
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        for request in table.requests:
            if request.key == key and request.is_asked and request.character.key == player:
                life_cycle.close(table, [request], Status.WITHDRAWN, leave_card=False)
            elif request.key == key and not request.is_open:
                put_away(request, {player})


def own_orders(table: Table, player: str, key: str) -> Request:
    for request in table.open_requests:
        if request.key == key and request.is_orders and request.character.key == player:
            return request
    raise Refusal(gettext_noop("That request has already been answered or withdrawn."))


def reword_orders(author: journal.Author, player: str, key: str, text: str) -> None:
    """They keep their roll."""
    with journal.locked(author.campaign):
        request = own_orders(Table(author.campaign), player, key)
        plan = replace(request.planned, reason=tidied(text))
        if request.is_words and not plan.reason:
            raise Refusal(gettext_noop("A post needs some text."))
        request.plan = to_json(type(plan), plan)
        request.save(update_fields=["plan"])


def usual_roll(table: Table, task: str, player: str) -> Roll:
    return tasks.own_roll(tasks.find(table, task, in_the_open=True), player, in_the_open=True)


def trait_names(table: Table, intent: Intent) -> tuple[Names, ...]:
    return tuple(table.game.traits[key].names for key in intent.traits if key in table.game.traits)


def spell_name(plan: Plan, caster: str) -> str:
    """Return the spell's name only if this character casts it, since an opponent's spell may be an NPC's."""
    return plan.spell.name if isinstance(plan, Roll) and plan.sides[0].who == caster else ""


def targets_in_view(table: Table, plan: Plan, intent: Intent) -> list[str]:
    keys = sorted(intent.subject) if intent.what == "attack" else list(plan.targets) if isinstance(plan, Roll) else []
    state = table.state(keys).without_hidden()
    bands = (mobs.band_of(state, key) for key in keys if mobs.is_mob_key(key))
    return [*(band.name for band in bands if band), *(state.actors[key].name for key in keys if key in state.actors)]


def answer(author: journal.Author, key: str, *, granted: bool | None, reason: str = "", private: bool = False) -> None:
    """Answer a request without dice.

    The table hears a yes or a reply, unless it is private. A no is for the asker alone.
    """
    with journal.locked(author.campaign):
        if Request.objects.filter(campaign=author.campaign, key=key, status=Status.CALLED_OFF).exists():
            raise journal.AlreadyDone
        table = Table(author.campaign)
        request = life_cycle.find_open(table, author, key)
        if request.is_handed:
            life_cycle.close(table, [request], Status.CALLED_OFF)
            return
        if request.is_dot and granted:
            raise Refusal(gettext_noop("A dot is approved with its price."))
        aloud = granted is None and not reason
        entry = write_answer(author, table, request, granted=granted, text=reason, private=private, aloud=aloud)
        life_cycle.close(table, [request], Status.SETTLED, leave_card=False, by=entry.key)


def stands_quoted(request: Request) -> bool:
    """Tell whether an answer already holds the words, as it does once the roll that followed it has been undone."""
    answers = request.campaign.entries.filter(kind=Answer.KIND, undone_by=None, created__gte=request.created)
    return answers.filter(facts__who__key=request.character.key, facts__reason=request.planned.reason).exists()


def write_answer(author: journal.Author, table: Table, request: Request, **said: object) -> Entry:
    asker, intent = request.character, request.planned.intents[0]
    asked = {
        "who": asker.who,
        "asked": "words" if request.is_words else intent.what,
        "traits": trait_names(table, intent),
        "spell": spell_name(request.planned, asker.key),
        # It stands under the post, whose words may have been corrected since.
        "reason": "" if request.post else request.planned.reason,
    }
    with journal.record(author) as recording:
        recording.use(asker)
        recording.file_under(request.post)
        recording.facts = facts = Answer.model_validate(asked | said | ({"private": True} if request.private else {}))
        for_the_asker = facts.private or facts.aloud or facts.granted is False
        recording.tell(facts, audience=asker.key if for_the_asker else EVERYONE)
    return recording.entry


def waiting_in(campaigns: Iterable[Campaign]) -> Counter[int]:
    """Return how many requests wait for the GM, by the campaign's id. One query."""
    asked = Request.objects.filter(campaign__in=campaigns, status=Status.ASKED, character__archived=False)
    asked = asked.filter(is_orders=False)
    return Counter(asked.values_list("campaign", flat=True))


# How many ended requests are remembered for each character.
_REMEMBERED = 20
_ENDS_SHOWN = 2


def open_request(
    table: Table, author: journal.Author, plan: Plan, players: list[Character], status: str, **more: object
) -> None:
    first = players[0]
    waiting = [each for each in table.open_requests if each.status == status and each.character == first]
    if len(waiting) >= limits.PENDING_REQUESTS:
        message = gettext_noop("%(name)s already has %(limit)s rolls waiting.")
        if status == Status.ASKED:
            message = gettext_noop("You already have %(limit)s requests waiting. Withdraw one, or wait for the GM.")
        raise Refusal(message, name=first.name, limit=limits.PENDING_REQUESTS)
    # A player who asks again has seen how the last request ended. One who is handed a roll may not have.
    ends = [each for each in table.requests if not each.is_open and first.key in each.players.split()]
    for request in ends if status == Status.ASKED else ends[:-_ENDS_SHOWN]:
        put_away(request, {first.key})
    ended = Request.objects.filter(character=first, players="").order_by("-pk").values_list("pk", flat=True)
    Request.objects.filter(pk__in=list(ended[_REMEMBERED:])).delete()
    Request.objects.create(
        campaign=table.campaign,
        character=first,
        status=status,
        players=" ".join(player.key for player in players),
        kind=plan.kind,
        plan=to_json(type(plan), plan),
        token=author.token,
        **more,
    )


def put_away(request: Request, players: set[str]) -> None:
    """Take the card of an ended request off these players' pages."""
    request.players = " ".join(key for key in request.players.split() if key not in players)
    request.save(update_fields=["players"])
