"""What the labels and titles of one file mean. A file repeats them, so each is worked out once."""

import re
from functools import cache

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.notation import release
from campaign.sheet_files.readers.tree import Holds, Node, Topic
from campaign.sheet_files.vocabulary import Vocabulary, label_key
from campaign.sheets.values import LONG_TEXTS
from campaign.text.secrets import is_secret_mark, is_secret_title

WORDED = frozenset({"name", "gear", *LONG_TEXTS, *words.ONE_WORD})
# This is the emoji or the number that decorates a title or a label.
ORNAMENT = re.compile(
    r"^(?:[^\w\"“«\[(\U000f0000-\U000f007f]+|(?:\d\d?|[IVX]{1,4})[.)] )+|[^\w)\].\"”»\U000f0000-\U000f007f]+$"
)
_LISTS = {label_key(title): key for key, word in words.LISTS.items() for title in word.spellings}
_LISTS |= dict.fromkeys(words.FLAW.spellings, words.MERITS)
_NPC = re.compile(
    r"(?!.*\b(?:pcs?|pjs?)\b).*\b(?:npcs?|pnjs?|non player|non joueurs?)\b.*"
    r"|(?:the |les )?(?:enem(?:y|ies)|ennemis?|foes?|antagonistes?|antagonists?|adversaires?|villains?|monsters?|"
    r"monstres?|bestiary|bestiaire|figurants?)"
)
_PLAYER = re.compile(r"(?:the |les )?(?:pcs?|pjs?|party|players?|player characters?|(?:personnages? )?joueurs?)")
_SIDE_IN_NAME = re.compile(
    r"[(\[]((?:npc|pnj)\b[^)\]]{0,40}|pc|pj)[)\]]|^(npc|pnj) ?[:–—-] | [–—-] (npc|pnj)$", re.IGNORECASE
)


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.meaning, self.topic, self.key = cache(self._meaning), cache(self._topic), cache(_key)
        self.is_secret = cache(lambda label: is_secret_title(label) and self.meaning(label) in {None, "gm_notes"})

    def _meaning(self, label: str) -> str | None:
        found = self.vocabulary.meaning(release(label))
        return self.vocabulary.meaning(_key(label)) if found is None and label else found

    def is_rating(self, label: str) -> bool:
        return is_rated(self.meaning(label))

    def is_worded(self, label: str) -> bool:
        """Say whether it is a usual label whose value is words."""
        return self.meaning(label) in WORDED or self.key(label) in words.IDENTITY_LABELS

    def kind(self, meaning: str | None) -> str:
        trait = self.vocabulary.traits.get((meaning or "").partition(".")[2])
        return trait.kind if trait else ""

    def is_telling(self, label: str) -> bool:
        """Say whether a rating of this trait shows that a sheet goes on. Rotes quote spheres, so those do not."""
        return self.is_rating(label) and self.kind(self.meaning(label)) != "sphere"

    def name_in(self, node: Node) -> Node | None:
        """A full name names the sheet only where no plain name does."""
        names = (each for each in node.children if each.text and self.meaning(each.label) == "name")
        return min(names, key=lambda each: self.key(each.label) in words.FULL_NAME, default=None)

    def marked_list(self, title: str) -> tuple[str, bool] | None:
        """For a title that ends in `(list)`, as an export's do, return the list and whether it is the GM's."""
        name, _, mark = release(title).removesuffix(")").rpartition("(")
        if (name := name.strip()) and fold(mark) in words.LIST.spellings | words.GM_LIST.spellings:
            return self.vocabulary.heading(name) or name, fold(mark) in words.GM_LIST.spellings
        return None

    def _topic(self, title: str) -> Topic:
        title = release(title[: limits.NAME])
        # `Attributes (7/5/3)` holds attributes.
        key, meaning = _key(title.partition("(")[0]), self.meaning(title)
        heading = self.vocabulary.heading(title) or _LISTS.get(key)
        parts = set(re.findall(r"\w+", key)) - words.JOINERS
        if meaning == "gear" or heading == words.BELONGINGS:
            return Topic(Holds.GEAR, title, words.BELONGINGS)
        if meaning in LONG_TEXTS or key in words.STORY.spellings:
            return Topic(Holds.STORY, title, meaning if meaning in LONG_TEXTS else "")
        if key in words.POWERS:
            return Topic(Holds.POWERS, title, heading or title)
        if heading == words.IDENTITY or key in words.HEADERS.spellings:
            return Topic(Holds.TRAITS, title, words.IDENTITY)
        if parts and parts <= words.HEADINGS:
            return Topic(Holds.TRAITS, title)
        if heading or key in words.OTHER_LISTS:
            return Topic(Holds.LINES, title, heading or title)
        if words.NOT_OWN.search(fold(title)):
            return Topic(Holds.QUOTES, title, is_strange=True)
        if key in words.IDENTITY_LABELS:
            return Topic(Holds.UNKNOWN, title, words.IDENTITY)
        # `Main spheres` holds ratings, and `Mental Shield` does not.
        return Topic(Holds.TRAITS if parts & words.TRAIT_TITLES else Holds.UNKNOWN, title, is_strange=True)


def is_rated(meaning: str | None) -> bool:
    return meaning is not None and meaning not in WORDED


def _key(label: str) -> str:
    return label_key(ORNAMENT.sub("", label[:200]))


def is_player_in(mark: str) -> bool | None:
    """Return what a tab's name, a title or a `Type` says of the side, if anything."""
    text = " ".join(re.findall(r"[^\W_]+", fold(mark[:100])))
    return True if _PLAYER.fullmatch(text) else False if is_secret_mark(text) or _NPC.fullmatch(text) else None


def without_side(name: str) -> tuple[str, bool | None]:
    """`Roche (NPC)` is Roche, and is no player."""
    mark = _SIDE_IN_NAME.search(name)
    rest = " ".join(_SIDE_IN_NAME.sub("", name).split())
    return (rest, is_player_in(mark[0])) if mark and rest else (name, None)
