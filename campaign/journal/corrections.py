"""The GM corrects an entry's words, and a player their own post.

They are rewritten where they stand, so whatever reads the journal follows.
The old words remain only in the correction's own entry, which no player is told of.
"""

from hashlib import sha256
from itertools import takewhile

from campaign import limits
from campaign.journal.notes import tidied
from campaign.journal.recorder import Author, Recording, record
from campaign.journal.reveals import reveals_of, secret_of
from campaign.models import Campaign, Entry
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Key, Prose

_LEAD = 20


class Correction(Facts):
    KIND, GROUP = "correction", Group.UPKEEP

    corrects: Key
    before: Prose = ""
    after: Prose = ""

    @property
    def passages(self) -> tuple[str, ...]:
        """Quote both versions from a little ahead of their first difference, since a long note's typo may be far in."""
        same = sum(takewhile(bool, map(str.__eq__, self.before, self.after)))
        start = self.before.rfind(" ", 0, max(0, same - _LEAD)) + 1
        return tuple("… " * bool(start) + words[start:] for words in (self.before, self.after))


class Overtaken(Refusal):
    """`words` is how the entry reads now."""

    def __init__(self, words: str) -> None:
        super().__init__(gettext_noop("Someone corrected this entry meanwhile. Save again to replace their words:"))
        self.words = words


def fingerprint(words: str) -> str:
    return sha256(words.encode()).hexdigest()[:16]


def correctable(campaign: Campaign, key: str) -> tuple[Entry, str]:
    """Return the entry that holds this one's words, and the words. A standing reveal's are held by its secret."""
    entry = campaign.entries.filter(key=key).first()
    if entry and entry.stands:
        entry = secret_of(entry) or entry
    if entry is None or (words := entry.for_gm.words) is None:
        raise Refusal(gettext_noop("This entry has no text to correct."))
    return entry, words


def correct(author: Author, key: str, text: str, seen: str = "") -> Entry:
    """`seen` is the fingerprint of the words that the GM started from."""
    text = tidied(text)
    if len(text) > limits.NOTES:
        raise Refusal(gettext_noop("This text holds at most %(limit)s characters."), limit=limits.NOTES)
    with record(author) as recording:
        entry, before = correctable(author.campaign, key)
        if not text and entry.for_gm.needs_words:
            raise Refusal(gettext_noop("This entry needs some text. To take it back, undo it."))
        if text != before:
            if seen and seen != fingerprint(before):
                raise Overtaken(before)
            recording.claim(f"words:{entry.key}")
            recording.facts = Correction(corrects=entry.key, before=before, after=text)
            _reword(recording, entry, text, 1)
    return recording.entry


def take_back_corrections(recording: Recording) -> None:
    """Put back the old words for each correction that this recording undoes, newest first."""
    for undone in recording.undoes:
        if isinstance(correction := undone.for_gm, Correction):
            _reword(recording, undone.campaign.entries.get(key=correction.corrects), correction.before, -1)


def correct_again(recording: Recording, restored: Entry) -> None:
    """If this entry is a correction, put its words back in place."""
    if isinstance(correction := restored.for_gm, Correction):
        entry = restored.campaign.entries.get(key=correction.corrects)
        if entry.for_gm.words != correction.before:
            raise Refusal(gettext_noop("This entry no longer fits: what it changed is not as it was then."))
        _reword(recording, entry, correction.after, 1)


def players_have_the_words(entry: Entry) -> bool:
    """Say whether the players' version holds the words too. Some entries keep theirs for the GM, even when blank."""
    if entry.told is None:
        return False
    facts, told = entry.for_gm, entry.for_players
    words = facts.words or ""
    versions = facts.words, facts.to_tell(words), entry.to_tell(facts, words)
    return facts.corrected == told.corrected and told.words in versions


def _reword(recording: Recording, entry: Entry, words: str, step: int) -> None:
    def reworded(facts: Facts, words: str) -> Facts:
        return facts.reworded(words).model_copy(update={"corrected": facts.corrected + step})

    shared, told_words = players_have_the_words(entry), entry.to_tell(entry.for_gm, words)
    copies = reveals_of(entry) if entry.may_be_revealed else []
    for each in (entry, *(copy for copy in copies if copy not in recording.undoes)):
        told = None if each.told is None else each.for_players
        each.keep(reworded(each.for_gm, words), reworded(told, told_words) if told and shared else told)
        each.save()
        recording.revises.append(each)
