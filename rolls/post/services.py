"""Writing to the thread, and dealing with those who keep the table waiting."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from django.dispatch import receiver
from django.utils import timezone

from campaign import journal
from campaign.journal import Author
from campaign.journal.notes import tidied
from campaign.journal.recorder import require_open
from campaign.journal.undo import Blocked, standing_changed, undo
from campaign.models import Campaign, Entry
from campaign.models.facts import mention
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from rolls.models import Request
from rolls.play import acts, life_cycle
from rolls.play.life_cycle import Status
from rolls.play.table import Listed, Table
from rolls.post.entries import Absence, Asked, Narration, Post, Reminder
from rolls.post.waiting import awaited
from rolls.requests import asks, replies
from rolls.requests.messages import addressee
from rolls.requests.stakes import foreseen
from rolls.rules.checks import Roll, Words
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.plans import Plan

_BETWEEN_REMINDERS = timedelta(hours=1)
_NO_TEXT = gettext_noop("A post needs some text.")


def _by_post(author: Author) -> Table:
    table = Table.of(author)
    if not table.rules.by_post:
        raise Refusal(gettext_noop("This campaign no longer plays by post. Reload the page."))
    return table


def post(author: Author, plan: Plan, *, out_of_character: bool = False, private: bool = False) -> Entry:
    """The plan's reason is the post. A whisper, or a plan that is more than words, waits for the GM's answer."""
    text, only_words = tidied(plan.reason), isinstance(plan, Words) and not plan.willpower
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        table = _by_post(author)
        if only_words and not text:
            raise Refusal(_NO_TEXT)
        character, is_asking = table.sheet(plan.intents[0].who).character, private or not only_words
        asked = None if isinstance(plan, Words) else _asked(table, plan)
        if character.away and not (private or out_of_character):
            mark_away(replace(author, token=""), character.key, away=False)
        with journal.record(author) as recording:
            recording.use(character)
            if is_asking:
                recording.claim(recording.entry.ref)  # Its undo then looks for what has settled it.
            recording.facts = facts = Post(
                who=character.who, text=text, out_of_character=out_of_character, private=private, asks=asked
            )
            recording.tell(facts, audience=character.key if private else EVERYONE)
        if is_asking:
            # The roll does not repeat the words that it will stand under.
            wanted = replace(plan, reason="") if asked else plan
            asks.ask(replace(author, token=""), wanted, post=recording.entry.key, private=private)
    return recording.entry


def confidants(table: Table, key: str) -> list[Listed]:
    return [one for one in table.players if not one.hidden and one.key != key]


def confide(author: Author, key: str, to: str, text: str, *, out_of_character: bool = False) -> None:
    """Two players and the GM read it. It asks the GM for nothing, and the table waits on whom it waited on before."""
    with journal.record(author) as recording:
        table = _by_post(author)
        if not (text := tidied(text)):
            raise Refusal(_NO_TEXT)
        if to not in [one.key for one in confidants(table, key)]:
            raise Refusal(gettext_noop("That character is no longer at the table. Choose who reads your post."))
        writer, reader = (table.sheet(each).character for each in (key, to))
        recording.use(writer, reader)
        recording.facts = facts = Post(
            who=writer.who, to=reader.who, text=text, out_of_character=out_of_character, private=True
        )
        recording.tell(facts, audience=key)


def _asked(table: Table, plan: Plan) -> Asked:
    intent, seen = plan.intents[0], table.state(plan.characters).without_hidden()
    # A target is left out, so that only the request itself says why one cannot be aimed at.
    stakes = foreseen(seen, replace(plan, targets=())) if isinstance(plan, Roll) else None
    subject = {
        "what": intent.what,
        "traits": asks.trait_names(table, intent),
        "spell": asks.spell_name(plan, intent.who),
        "cast": stakes and stakes.casting and stakes.casting.cast,
        "task": stakes.effort.task.name if stakes and stakes.effort else "",
        "targets": asks.targets_in_view(table, plan, intent),
    }
    return Asked.model_validate(subject)


def withdraw(author: Author, key: str) -> None:
    """The caller has made sure that the post is this player's."""
    with suppress(Blocked), journal.locked(author.campaign):
        # Handing a roll back writes no entry that could block the undo.
        if not Request.objects.filter(campaign=author.campaign, post=key, status=Status.HANDED).exists():
            undo(author, key)
            return
    raise Refusal(gettext_noop("This post has been answered, so only the GM can take it back."))


@receiver(standing_changed)
def _follow_their_posts(campaign: Campaign, entries: list[Entry], stand: bool, **_: object) -> None:
    """Undoing a post takes back its request, and restoring the post asks for it again."""
    posts = [entry.key for entry in entries if entry.kind == Post.KIND]
    for request in Request.objects.filter(campaign=campaign, post__in=posts):
        # No entry has this key, so the request is never swapped twice.
        mark = f"undone-{request.post}"
        if request.is_open and not stand:
            life_cycle.refuse_to_waste_dice([request])
            life_cycle.close(Table(campaign), [request], Status.WITHDRAWN, leave_card=False, by=mark)
        elif stand and request.ended_by == mark:
            Request.objects.filter(pk=request.pk).update(**request.otherwise, ended_by="")


def voices(table: Table) -> list[Listed]:
    """The GM speaks as an NPC whom the players see, so that no post gives a hidden one away."""
    return [one for one in table.in_view if not one.is_player]


def narrate(author: Author, text: str, voice: str = "", *, out_of_character: bool = False) -> Entry:
    text = tidied(text)
    # Pages that follow only the table, such as the campaign's own, must learn who is awaited now.
    with journal.locked(author.campaign), journal.record(author) as recording:
        table = _by_post(author)
        if not text:
            raise Refusal(_NO_TEXT)
        speaker = next((one.who for one in voices(table) if one.key == voice), None)
        if voice and not speaker:
            raise Refusal(gettext_noop("The players no longer see that NPC. Choose who speaks."))
        recording.use(*(sheet.character for sheet in table.found([voice] if voice else [])))
        recording.facts = facts = Narration(who=speaker, text=text, out_of_character=out_of_character)
        recording.tell(facts)
    return recording.entry


def leave_orders(author: Author, plan: Plan, *, private: bool = False) -> None:
    """They take the place of any that were left before. The table learns only that there are some."""
    who = plan.intents[0].who
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        table = _by_post(author)
        if who not in table.fighter_keys:
            raise Refusal(gettext_noop("Orders are for your next turn in a fight, and you are in none."))
        earlier = [each for each in table.open_requests if each.is_orders and each.character.key == who]
        life_cycle.close(table, earlier, Status.WITHDRAWN, leave_card=False)
        if table.sheet(who).character.away:
            mark_away(replace(author, token=""), who, away=False)
        asks.ask(author, plan, is_orders=True, private=private)


def play_orders(author: Author, key: str) -> None:
    """Orders that are only words take the fighter's turn. Those with dice are rolled as any request is."""
    with journal.locked(author.campaign):
        table = Table.of(author)
        request = life_cycle.find_open(table, author, key)
        if not (request.is_orders and request.is_words):
            raise Refusal(gettext_noop("This request is not orders in words."))
        turn = TakeTurn((request.character.key,), "brief", in_turn=True, reason=request.planned.reason)
        heard = replies.before_roll(table, author, request, turn, replies.NO_REPLY)
        life_cycle.close(table, [request], Status.SETTLED, leave_card=author.secret)
        life_cycle.credit_end(request, acts.perform(author, heard))


def remind(author: Author, key: str) -> None:
    require_open(author.secret)
    with journal.record(author) as recording:
        table = Table(author.campaign)
        to = addressee(table, key)
        if to not in [each.who for each in awaited(table)]:
            raise Refusal(gettext_noop("The table is not waiting on %(name)s."), name=to.name)
        reminders = author.campaign.entries.filter(kind=Reminder.KIND, undone_by=None)
        last = reminders.filter(told_index__contains=mention(key)).order_by("pk").last()
        if last and timezone.now() - last.created < _BETWEEN_REMINDERS:
            raise Refusal(gettext_noop("%(name)s was reminded less than an hour ago."), name=to.name)
        recording.use(table.sheet(key).character)
        recording.facts = facts = Reminder(to=to)
        recording.tell(facts)


def mark_away(author: Author, key: str, *, away: bool) -> None:
    require_open(author.secret)
    with journal.record(author) as recording:
        table = Table(author.campaign)
        who, character = addressee(table, key), table.sheet(key).character
        if character.away != away:
            character.away = away
            character.save(update_fields=["away"])
            recording.facts = facts = Absence(who=who, away=away)
            recording.tell(facts, secret=character.hidden)
