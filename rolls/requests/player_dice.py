"""Players roll their own dice. Each roll stands as it fell, and the plan is played once they are all in."""

from contextlib import suppress

from campaign import journal
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import from_json
from rolls.models import Request
from rolls.play import acts, life_cycle
from rolls.play.life_cycle import Status
from rolls.play.table import Table
from rolls.requests import asks, replies
from rolls.requests.replies import NO_REPLY, Reply
from rolls.rules.dice.faces import Cup, RandomCup, TypedCup
from rolls.rules.events import Rolled, Thrown
from rolls.rules.plans import Need, Plan, Ready

_NO_LONGER_ASKED = gettext_noop("This roll is no longer asked of you.")


class HandedRoll:
    """A request for players' dice, read against the table. Refuses if the rules no longer allow its plan."""

    def __init__(self, table: Table, request: Request) -> None:
        self.request = request
        self.preview = acts.preview(table, request.planned.as_of(table.now), request.key)
        self.made: dict[str, Rolled | Thrown] = {}
        for need in self.preview.ready.needs(self.made):
            if stored := request.gathered.get(need.part):
                with suppress(Refusal):
                    self.made[need.part] = _read(need, stored)

    @property
    def awaited(self) -> dict[str, Need]:
        """Return the roll that each player character has still to make."""
        missing = (need for need in self.preview.ready.needs(self.made) if need.part not in self.made)
        return {need.roller: need for need in missing if self._is_a_players(need)}

    def make(self, need: Need, cup: Cup) -> None:
        """Make a player's roll and then the NPCs' rolls, since a player's damage may wait for a foe's parry."""
        self.made[need.part] = need.roll(cup)
        cup.finish()
        for other in self.preview.ready.needs(self.made):
            if other.part not in self.made and not self._is_a_players(other):
                self.made[other.part] = other.roll(RandomCup())
        self.request.gathered = {part: roll.as_json() for part, roll in self.made.items()}
        self.request.save(update_fields=["gathered"])

    def _is_a_players(self, need: Need) -> bool:
        return need.roller in self.request.players.split() and not (need.notation and not need.notation.dice)


def _read(need: Need, stored: dict[str, object]) -> Rolled | Thrown:
    if isinstance(faces := stored.get("faces"), list):  # The first release kept only the faces.
        return need.roll(TypedCup(" ".join(map(str, faces)))).model_copy(update={"typed": stored["typed"]})
    made: Rolled | Thrown = from_json(Rolled if need.attempt else Thrown, stored)
    return made


def players_in(table: Table, ready: Ready) -> list[str]:
    rollers = table.found(need.roller for need in ready.needs({}))
    return [sheet.key for sheet in rollers if sheet.character.is_player]


def obstacle_to_handing(table: Table, preview: acts.Preview) -> Refusal | None:
    if not (table.rules.players_roll and players_in(table, preview.ready)):
        return Refusal(gettext_noop("No player may roll this. See the house rules."))
    return Refusal(gettext_noop("A secret roll cannot be handed to a player.")) if preview.plan.secret else None


def hand_to_players(author: journal.Author, plan: Plan, *, shown: str = "", answering: str = "") -> None:
    """It takes the place of any request for the same roll, so that a player never has it twice."""
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        table = Table.of(author)
        plan = plan.pinned(table.state(plan.characters))
        if answering:
            life_cycle.find_open(table, author, answering)
        preview = acts.preview(table, plan, answering)
        if obstacle := obstacle_to_handing(table, preview):
            raise obstacle
        if not answering and any(each.is_handed and each.planned == plan for each in table.open_requests):
            raise journal.AlreadyDone
        acts.require_as_shown(preview, shown)
        replaced = life_cycle.answered_by(table, plan, answering, secret=False)
        for request in life_cycle.unquoted(replaced, plan, answering):
            asks.write_answer(journal.Author(author.campaign, author.name), table, request, private=True)
        life_cycle.close(table, replaced, Status.SETTLED, leave_card=False)
        players = [sheet.character for sheet in table.sheets(players_in(table, preview.ready))]
        post = next((each.post for each in replaced if each.post), "")
        whisperers = [each.character for each in replaced if each.is_whispered]
        players.sort(key=lambda player: player not in whisperers)
        asks.open_request(table, author, plan, players, Status.HANDED, post=post, private=bool(whisperers))


def roll_own_part(author: journal.Author, key: str, roller: str, part: str, cup: Cup) -> None:
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        request = Request.objects.filter(campaign=author.campaign, key=key).first()
        if request and not request.is_open and part in request.gathered:
            raise journal.AlreadyDone
        if not (request and request.is_handed and table.rules.players_roll):
            raise Refusal(_NO_LONGER_ASKED)
        try:
            handed = HandedRoll(table, request)
        except Refusal:
            raise Refusal(_NO_LONGER_ASKED) from None  # The cause may name someone hidden.
        if part in handed.made:
            raise journal.AlreadyDone
        need = handed.awaited.get(roller)
        if need is None or need.part != part:
            raise Refusal(_NO_LONGER_ASKED)
        handed.make(need, cup)
        if not handed.awaited:
            acts.perform(author, handed.preview.plan, answering=key, made=handed.made)


def settle(
    author: journal.Author,
    key: str,
    cup: Cup | None = None,
    *,
    shown: str = "",
    hand_back: bool = False,
    reply: Reply = NO_REPLY,
) -> None:
    """From a request's card, the GM rolls what is left to roll, or sends it back to its player."""
    with journal.locked(author.campaign):
        table = Table.of(author)
        handed = HandedRoll(table, life_cycle.find_open(table, author, key))
        acts.require_as_shown(handed.preview, shown)
        plan = replies.before_roll(table, author, handed.request, handed.preview.plan, reply)
        if hand_back:
            hand_to_players(author, plan, answering=key)
        else:
            acts.perform(author, plan, cup, answering=key, made=handed.made)
