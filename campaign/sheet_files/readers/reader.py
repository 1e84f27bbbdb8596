"""The one reader. It files each node of a sheet's outline: as a value, stated or guessed, in a list or in a text."""

import re
from collections import Counter

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Cell, Kept, Mark, TextLine
from campaign.sheet_files.notation import is_prose, read_list_line, release, shelter_escaped
from campaign.sheet_files.readers import phrases
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.readers.bounds import Extent
from campaign.sheet_files.readers.findings import Findings, Gathered, Said
from campaign.sheet_files.readers.lexicon import ORNAMENT, Lexicon, is_player_in, is_rated, without_side
from campaign.sheet_files.readers.rotes import spheres_in, with_spheres_in_note
from campaign.sheet_files.readers.tree import TOP, Form, Holds, Node, Topic

_NOTHING = frozenset({"", "-", "–", "—", "n/a", "N/A", "NA"})
_SIDE_LABELS = frozenset(
    {"type", "kind", "category", "categorie", "role", "status", "statut", "side", "camp", "character type"}
)
# These mark an NPC, but `Player: party` marks nothing.
_NPC_LABELS = frozenset({"player", "joueur", "joueuse", "tags"})
_COUNTED = re.compile(r"(?P<count>\d{1,6})(?: ?[x×])? (?P<name>[^\W\d]{3}.*)|(?P<item>.+) [x×] ?(?P<times>\d{1,6})")
_ARMED = re.compile(r"([^(:]{1,80}?)[ (:–—-]+(\d{1,2}[dD]\d{1,3}(?: ?[-+] ?\d{1,2})?)\b\)?(.*)", re.DOTALL)
# A form's blank, a quotation or a sentence is a doubtful name, whatever its label says.
_NO_NAME = re.compile(r'^[\[<{].*[\]>}]$|^".*"$|(?: \(?[a-z]\w*){4}')
_PROPER_NAME = re.compile(r"(?:[\"“]?[A-ZÀ-Ý][\w.'’\"”-]*+ ?(?:(?:de|van|von|the) )?){1,4}(?<!\.)")
# Under an unknown title, so many new ratings show that it holds the sheet itself.
_ENOUGH = 3


def _is_speciality(node: Node) -> bool:
    return bool(node.text) and (node.meaning or "").startswith("speciality.")


def _belonging(text: str, name: str, number: int | None) -> tuple[str, int | None]:
    # The number in `Glock 17` is part of the name.
    if number is not None and text.startswith(f"{name} {number}"):
        name, number = f"{name} {number}", None
    if number is None and (counted := _COUNTED.fullmatch(name)):
        return counted["name"] or counted["item"], int(counted["count"] or counted["times"])
    return name, number


class SheetReader:
    def __init__(self, extent: Extent, lexicon: Lexicon, findings: Findings) -> None:
        self.extent, self.lexicon, self.findings = extent, lexicon, findings
        self.sheet = Gathered((extent.title or extent.nodes[0]).where, extent.is_player)
        self._own = set(extent.nodes)
        self._above_name: set[Node] = set()
        self._topics: dict[Node | None, Topic] = {}
        self._texts: dict[str, list[Node]] = {}
        # These ratings may be the character's own. That is judged once the stated ones are known.
        self._offered: list[tuple[Node, Topic]] = []
        self._used: set[Node | None] = set()
        # Nothing shows where the words after a secret label stop, so untitled prose past one is the GM's.
        self._after_secret = False
        ratings = {node.meaning: node for node in reversed(extent.nodes) if node.form is Form.VALUE}
        self._news: Counter[Node | None] = Counter(
            above for node in ratings.values() if lexicon.is_telling(node.label) for above in node.ancestors()
        )
        self._news.update(
            {
                node.parent: _ENOUGH
                for node in extent.nodes
                if node.form is Form.TITLE and node.topic == TOP._replace(title=node.label) and node.label
            }
        )

    def read(self, usual_name: str = "") -> Gathered:
        named = self._take_name(usual_name)
        for node in self.extent.nodes:
            if node is not named and (node.text or node.label):
                self._file(node, self._topic(node.parent))
        self._judge_offered()
        for field, nodes in self._texts.items():
            text = "\n".join(node.text if node.form is Form.SECRET else node.flat for node in nodes)
            if field in words.FIELDS:
                self.sheet.room[field] -= len(text)
                self.sheet.said.append(Said(field, str(words.FIELDS[field]), text, nodes[0].where))
            else:
                self._keep(nodes[0], words.IDENTITY, field, None, text, gm_only=True)
        unsaid = {"", fold(self.name)}
        for title in self.extent.nodes:
            is_strange = title.form is Form.TITLE and title.topic.is_strange and fold(title.label) not in unsaid
            if is_strange and title not in self._used and (title.rank or title.end == title.start + 1):
                self.findings.note(title.where, title.label)
        return self.sheet

    def _take_name(self, usual: str) -> Node | None:
        title, nodes = self.extent.title, self.extent.nodes
        own = [node for node in nodes if node.form is Form.VALUE and self._record_of(node) is None]
        if named := self.lexicon.name_in(Node(Form.TITLE, "", children=own)):
            self.name = named.text
            self._above_name = set(named.ancestors())
            said = Said("name", named.label, named.text, named.where, named.fault)
            if _NO_NAME.search(named.text[: limits.NAME]) and isinstance(named.where, TextLine):
                said = self._guessed(said)
            self.sheet.said.append(said)
            if title and title.form is Form.TITLE and fold(title.label) != fold(named.text):
                self.findings.note(title.where, title.label)
            return named
        where, guess = self.sheet.where, usual
        if title and title.label:
            owner = words.SHEET_OF.fullmatch(title.label)
            guess = ORNAMENT.sub("", (owner[1] or owner[2]).strip() if owner else title.label)
            guess, *epithet = words.EPITHET.split(guess, maxsplit=1) if without_side(guess)[1] is None else [guess]
            self.sheet.is_player = False if owner and is_player_in(title.label) is False else self.sheet.is_player
            for each in epithet:
                self.findings.note(where, each)
        elif (first := next((node for node in nodes if node.form is not Form.STRAY), None)) and self._may_name(first):
            named, where, guess = first, first.where, words.EPITHET.split(first.text)[0]
            if first.flat != guess:
                self.findings.note(where, first.flat.replace(guess, "…", 1))
        self.name = guess
        if guess:
            self.sheet.said.append(self._guessed(Said("name", str(words.FIELDS["name"]), guess, where)))
        return named

    def _guessed(self, name: Said) -> Said:
        why = gettext("“%(name)s” is read as a character's name.") % {"name": release(name.text)}
        return name._replace(text=self.findings.guess("", name, why))

    def _may_name(self, node: Node) -> bool:
        is_free = (
            node.meaning is None and self.lexicon.topic(node.label).is_strange and not isinstance(node.where, Cell)
        )
        return (
            node.form in {Form.VALUE, Form.PROSE}
            and is_free
            and bool(_PROPER_NAME.fullmatch(words.EPITHET.split(node.text[:100])[0]))
        )

    def _record_of(self, node: Node) -> Node | None:
        return next((each for each in node.ancestors() if each.form is Form.RECORD and each in self._own), None)

    def _is_transparent(self, title: Node) -> bool:
        """Say whether it adds nothing to what stands under it, as a mere group or the character's name does."""
        label, name = fold(title.label), fold(self.name)
        is_name = label == name or (len(name) > 1 and re.search(rf"(?:^|: ){re.escape(name)}(?!\w|'s)", label))
        is_free = title.topic.holds is Holds.UNKNOWN and bool(is_name or title in self._above_name)
        return is_free if label else title.parent is not None and title.topic is title.parent.topic

    def _topic(self, title: Node | None) -> Topic:
        """A title that is known says what it holds, unless it stands under one that is not."""
        if title is None or title not in self._own:
            return TOP
        if title not in self._topics:
            outer, topic = self._topic(title.parent), title.topic
            if title.form is Form.RECORD:
                topic = Topic(Holds.QUOTES, title.label, is_strange=True)
            elif self._is_transparent(title):
                topic = outer
            elif (
                topic.holds is Holds.UNKNOWN
                and self._news[title] >= _ENOUGH
                and not words.OTHER_BODY.search(fold(title.label))
            ):
                topic = topic._replace(holds=Holds.TRAITS)
            if outer.is_strange and outer.holds is not Holds.TRAITS:
                is_open = topic.holds in {Holds.TRAITS, Holds.UNKNOWN}
                topic = (outer if is_open else topic)._replace(is_strange=True)
            self._topics[title] = topic
        return self._topics[title]

    def _file(self, node: Node, topic: Topic) -> None:
        if node.form is Form.STRAY:
            self.findings.note(node.where, node.flat)
        elif node.form is Form.SECRET:
            self._secret(node)
        elif node.form is Form.EXACT:
            self._exact(node)
        elif node.form is Form.ENTRY:
            self._entry(node, topic)
        elif (side := self._side_in(node)) is not None:
            self.sheet.is_player, self.sheet.inherits_side = side, False
        elif node.form is Form.PROSE:
            self._prose(node, topic)
        elif node.form is Form.VALUE and node.text in _NOTHING and not _is_speciality(node):
            if node.text or (node.meaning is None and self.lexicon.key(node.label) not in words.IDENTITY_LABELS):
                self.findings.note(node.where, f"{node.label} {node.text}".strip())
        elif node.form is Form.VALUE and is_rated(node.meaning):
            self._rating(node, topic)
        elif node.form is Form.VALUE and node.meaning in words.ONE_WORD and topic.holds is not Holds.QUOTES:
            self.sheet.said.append(Said(node.meaning or "", node.label, node.text, node.where, node.fault))
        elif node.form is Form.VALUE:
            self._other(node, topic)

    def _side_in(self, node: Node) -> bool | None:
        key = self.lexicon.key(node.label or (node.parent.label if node.parent and not node.parent.rank else ""))
        side = is_player_in(node.text) if key in _SIDE_LABELS | _NPC_LABELS and node.meaning is None else None
        return None if side and key in _NPC_LABELS else side

    def _secret(self, node: Node) -> None:
        self._after_secret |= bool(node.label and isinstance(node.where, TextLine) and self.sheet.said[1:])
        if node.label and node.text:
            self._texts.setdefault(self.lexicon.meaning(node.label) or node.label, []).append(node)
            self.findings.marks.append(Mark(node.where, "kept", (node.text,)))
        elif node.text:
            self.findings.keep(self.sheet, Kept("gm_notes", node.text), node.where, node.text)

    def _exact(self, node: Node) -> None:
        marked = self.lexicon.marked_list(node.label)
        heading, gm_only = marked or (self.lexicon.topic(node.label).heading or release(node.label), False)
        self.findings.titles[heading] = None
        for row in filter(str.strip, re.split(r"(?<!\\)\n", shelter_escaped(node.text))):
            line = Kept(heading, *read_list_line(row), gm_only)
            self.findings.keep(self.sheet, line, node.where, is_expected=bool(marked))

    def _prose(self, node: Node, topic: Topic) -> None:
        if topic.holds is Holds.STORY and phrases.is_marked_secret("", node.flat) and "\n" not in node.text:
            self._write(node, "gm_notes", node.flat, is_titled=False)
        elif topic.heading in words.FIELDS and (not topic.is_strange or topic.heading == "gm_notes"):
            self._texts.setdefault(topic.heading, []).append(node)
            self.findings.marks.append(Mark(node.where, "read", (release(node.text),)))
        elif topic.is_strange or (self._after_secret and topic.holds is not Holds.STORY):
            self._write(node, "gm_notes", node.flat)
        elif topic.holds is Holds.UNKNOWN:
            self._used.add(node.parent)
            self._keep(node, words.IDENTITY, topic.title, None, node.flat)
        else:
            # Whose sheet it is may only be known later, and an NPC's notes are not for whoever meets it.
            field = "gm_notes" if self.lexicon.key(topic.title.partition("(")[0]) == "notes" else "description"
            self._write(node, field, node.flat, is_titled=topic.holds is Holds.STORY)

    def _write(self, node: Node, field: str, text: str, line: Kept | None = None, *, is_titled: bool = True) -> None:
        """Add to a long text, after the titles above that it does not have yet."""
        titles = [each for each in node.ancestors() if each in self._own and each not in self._used] * is_titled
        self._used.update(titles)
        for title in reversed(titles):
            is_shown = (title.topic.is_strange and field == "gm_notes") or title is node.parent
            if title.label and is_shown and not self._is_transparent(title):
                if title.where == node.where:
                    text = f"{title.label}: {text}"
                else:
                    self.findings.keep(self.sheet, Kept(field, title.label), title.where, title.label)
        self.findings.keep(self.sheet, (line or Kept("", text))._replace(heading=field), node.where, text)

    def _keep(
        self, node: Node, heading: str, name: str, number: int | None, note: str, *, gm_only: bool = False
    ) -> None:
        gm_only = gm_only or phrases.is_marked_secret(name, note)
        said = f"{node.label} {node.text}" if node.form is Form.VALUE else ""
        self.findings.keep(self.sheet, Kept(heading, name, number, note, gm_only), node.where, said)

    def _other(self, node: Node, topic: Topic) -> None:
        """Its label is no trait's."""
        key, amount = self.lexicon.key(node.label), amount_of(node.text)
        is_whole = amount is not None and amount.out_of is None
        number, note = (amount.number, amount.note) if amount and is_whole else (None, node.text)
        if amount and len(node.label) <= limits.NAME:
            self.findings.unknown.setdefault(key, release(node.label))
        is_known = key in words.IDENTITY_LABELS or node.meaning == "name"
        is_plain = topic.holds is Holds.TRAITS and (is_known or bool(amount))
        if (topic.is_strange and not is_plain) or (is_prose(node.text) and not is_known):
            self._write(node, "gm_notes", f"{node.label}: {node.text}", Kept("", node.label, number, note))
        else:
            self._keep(
                node, topic.heading or (str(words.OTHER) if amount else words.IDENTITY), node.label, number, note
            )

    def _rating(self, node: Node, topic: Topic) -> None:
        is_cell, short = isinstance(node.where, Cell), self.lexicon.vocabulary.abbreviated(node.label)
        is_worded = not phrases.is_figured(node.text) and not _is_speciality(node)
        if node.meaning == "":
            return
        if is_worded and (short or (not is_cell and (topic.is_strange or is_prose(node.text)))):
            self._other(node, topic)
        elif topic.holds is Holds.QUOTES:
            self._write(node, "gm_notes", f"{node.label} {node.text}")
        elif topic.holds is Holds.TRAITS and not (node.parent and self._is_under_list(node.parent)):
            self._state(node, node.text)
        else:
            self._offered.append((node, topic))

    def _is_under_list(self, title: Node) -> bool:
        """`Spheres: Life 1` on a line of its own under `Rotes` may be a rote's."""
        return not title.rank and title.parent in self._own and self._topic(title.parent).holds is Holds.POWERS

    def _state(self, node: Node, text: str) -> None:
        meaning, fault, amount = node.meaning or "", node.fault, amount_of(text)
        if trait := self.lexicon.vocabulary.abbreviated(node.label):
            why = gettext("“%(label)s” is read as %(trait)s.") % {"label": node.label, "trait": trait.name}
            meant = self.findings.guess("", Said("label", node.label, trait.name, node.where), why, key=node.label)
            if not meant or not self.lexicon.is_rating(meant):
                self._other(node, TOP)
                return
            meaning = self.lexicon.meaning(meant) or ""
        if amount and text.startswith("+"):
            why = gettext("%(where)s: “%(label)s” is read as a rating, though it looks like a bonus.")
            said = Said(meaning, node.label, text, node.where)
            text = self.findings.guess(release(self.name), said, why % {"where": node.where, "label": node.label})
            if not text:
                self._write(node, "gm_notes", f"{node.label} {node.text}")
                return
        is_loose = not (amount or fault or phrases.is_value(text) or meaning.startswith("speciality."))
        if is_loose and not isinstance(node.where, Cell) and not self.findings.briefing.lenient:
            self.findings.note(node.where, f"{node.label} {text}")
            return
        if amount and amount.note and self.lexicon.kind(meaning) != "skill":
            aside = Node(Form.VALUE, node.where, node.label, f"({amount.note})")
            self._keep(aside, str(words.OTHER), node.label, None, amount.note)
        self.sheet.said.append(Said(meaning, node.label, text, node.where, fault))

    def _judge_offered(self) -> None:
        """A sphere under an unknown title is most often a requirement, unless it is among other traits."""
        kind, stated = self.lexicon.kind, {said.meaning for said in self.sheet.said}
        lacks_spheres = "entelechie" in stated and "sphere" not in map(kind, stated)
        spheres = Counter(node.parent for node, _ in self._offered if kind(node.meaning) == "sphere")
        for node, topic in self._offered:
            is_alone = lacks_spheres and (spheres[node.parent] > 1 or not topic.is_strange)
            is_own = is_alone or (not topic.is_list and node.parent is not None and self._news[node.parent] > 0)
            is_read = (is_own or kind(node.meaning) != "sphere") and not words.OTHER_BODY.search(fold(topic.title))
            is_read &= not (topic.is_list and topic.is_strange)
            text = ""
            if node.meaning not in stated:
                why = (
                    gettext("%(where)s: “%(label)s” is read as a trait, though it stands under “%(title)s”.")
                    if is_read
                    else gettext("%(where)s: “%(label)s” stands under “%(title)s”, so it is not read as a trait.")
                ) % {"where": node.where, "label": release(node.label), "title": topic.title}
                said = Said(node.meaning or "", node.label, node.text, node.where)
                text = self.findings.guess(release(self.name), said, why, is_read=is_read)
            if text:
                stated.add(node.meaning or "")
                self._state(node, text)
            elif topic.is_list and not topic.is_strange:
                self._keep(node, topic.heading, *phrases.entry(f"{node.label}: {node.text}"))
            else:
                self._write(node, "gm_notes", f"{node.label} {node.text}")

    def _entry(self, node: Node, topic: Topic) -> None:
        lexicon, is_gear = self.lexicon, topic.holds is Holds.GEAR and not topic.is_strange
        text = f"{node.label}: {node.text}" if node.label and node.text else node.label or node.text
        text = text.partition(":")[2].strip() if lexicon.meaning(text.partition(":")[0]) == "name" else text
        name, number, note = phrases.entry(text)
        if topic.holds is Holds.POWERS:
            name, note = with_spheres_in_note(name, note, lexicon)
        notes = [note]
        for part in node.public:
            key, amount = lexicon.key(part.label), amount_of(part.text)
            if number is None and amount and amount.out_of is None and (not key or key in words.RATING.spellings):
                number = amount.number
            elif part.text or part.public or part.form is Form.TITLE:
                notes.append(part.text if key in words.NOTE.spellings and not part.public else part.flat)
        note = "\n".join(filter(None, notes))
        if is_gear and self._holds(node, text, topic) and not node.public:
            return
        if is_gear:
            name, number = _belonging(text, name, number)
        meaning = None if is_gear or number is None or lexicon.vocabulary.abbreviated(name) else lexicon.meaning(name)
        if is_rated(meaning) and (topic.holds is not Holds.POWERS or lexicon.kind(meaning) != "skill"):
            figure = f"{number} ({note})" if note and "\n" not in note else str(number)
            self._offered.append(
                (Node(Form.VALUE, node.where, name, figure, meaning=meaning, parent=node.parent), topic)
            )
            return
        if topic.is_strange and not (topic.holds is Holds.TRAITS and number is not None):
            self._write(node, "gm_notes", node.flat, Kept("", name, number, note))
            return
        if lexicon.key(topic.title) in words.FLAW.spellings:
            note = f"{words.FLAW}\n{note}".strip()
        is_shown = not phrases.is_marked_secret(name, note) and release(name) not in self.findings.briefing.moves
        is_shown &= len(name) <= limits.NAME
        # A rote that the GM skips, or moves to the notes, must not show as a spell.
        if topic.holds is Holds.POWERS and is_shown and (used := spheres_in(note, lexicon)):
            self.sheet.rotes.setdefault(release(name), used)
        if not topic.is_list and number is not None:
            self.findings.unknown.setdefault(lexicon.key(name), release(name))
        self._keep(node, topic.heading or str(words.OTHER), name, number, note)

    def _holds(self, node: Node, text: str, topic: Topic) -> bool:
        """Give the character this item, if the campaign has it. Under `Weapon`, the first is in hand."""
        held, rest = self.lexicon.vocabulary.held, ""
        armed = not (node.public or phrases.is_marked_secret(text, "") or held(release(text))[0])
        if armed and (found := _ARMED.fullmatch(release(text))):
            name, dice, rest = found.groups()
            text, rest = (name + rest, "") if held(name + rest)[0] else (name, rest)
            if not (known := held(name)[0]):
                self._offer_weapon(node, topic, name, dice)
            elif fold(dice).replace(" ", "") != fold(known.dice):
                self.findings.note(node.where, f"{name} {dice}")
        item, is_readied = held(release(text))
        if item and item.retired:
            self.findings.note(node.where, text)
        elif item:
            is_first = node.parent is not None and node.start == node.parent.start + 1
            is_in_use = is_first and not is_readied and self.lexicon.key(topic.title) in words.READIED_GEAR.spellings
            self.sheet.said.append(Said("gear", item.name, text + f" ({words.IN_HAND})" * is_in_use, node.where))
        # Words after the dice are kept, as a belonging.
        return item is not None and not rest

    def _offer_weapon(self, node: Node, topic: Topic, name: str, dice: str) -> None:
        """Under `Gear`, what has dice may as well be a potion."""
        if name not in self.findings.briefing.moves:
            why = gettext("With dice here, “%(name)s” is a new close-combat weapon. With none, it is a belonging.")
            said, is_weapon = Said("gear", name, dice, node.where), fold(topic.title) in words.WEAPONS.spellings
            if dice := self.findings.guess("", said, why % {"name": name}, is_read=is_weapon, key=f"gear {fold(name)}"):
                self.findings.weapons[name] = dice
