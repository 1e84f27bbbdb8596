"""The one walk through a file's tree. It gives a flat list of titles, values, entries of lists, prose and secrets."""

import re
from dataclasses import replace

from campaign import limits
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Cell, Place
from campaign.sheet_files.notation import is_prose, shelter_escaped
from campaign.sheet_files.readers import phrases
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.readers.lexicon import Lexicon, is_rated
from campaign.sheet_files.readers.tree import HEADING, Form, Holds, Node, Topic
from campaign.text.secrets import is_secret_mark, is_secret_title, spans

_AS_THEY_ARE = frozenset({Form.SECRET, Form.STRAY, Form.EXACT, Form.PROSE, Form.ENTRY})
_TITLE_KEYS = frozenset({"title", "titre", "name", "nom", "label", "heading", "type", "visibility", "audience"})
_TRAIT_KEYS = frozenset({"id", "key", "label", "trait", "stat", "skill", "ability", "attribute", "sphere"})
_FIGURES = words.RATING.spellings | {""}


def without_secrets(node: Node, lexicon: Lexicon, holder: Node | None = None, *, in_record: bool = False) -> Node:
    """Return a copy in which every secret key, flagged group and passage is a node of its own."""
    if node.form in {Form.SECRET, Form.STRAY} or (node.text.isdecimal() and not lexicon.is_secret(node.label)):
        return replace(node)
    name = lexicon.name_in(node)
    is_flagged = any(_flag(part, lexicon) for part in node.children) and not (
        name and (not in_record or (holder and lexicon.topic(holder.label).is_list))
    )
    is_flagged |= any(
        lexicon.key(each.label) in _TITLE_KEYS and is_secret_mark(each.text[:80]) for each in node.children
    )
    is_cast = not in_record and any(map(lexicon.name_in, node.children))
    is_titled = lexicon.is_secret(node.label) and _flag(node, lexicon) is None and not is_cast
    is_titled &= node.form is not Form.SHEET and not lexicon.marked_list(node.label) and node.rank != HEADING
    if is_titled or (is_flagged and in_record):
        return Node(Form.SECRET, node.where, node.label, "\n".join(part.flat for part in node.children) or node.text)
    children, text, hidden = node.children, node.text, list[Node]()
    if children and all(part.form is Form.ITEM and not part.children for part in children):
        # A secret passage may run over several texts of an array.
        public, hidden = _passages("\n".join(part.text for part in children), node.where, titled=True)
        children = [Node(Form.ITEM, node.where, text=row) for row in public.split("\n")] if hidden else children
    elif text:
        # An export has a column of its own for the GM's lines, so its `Dark Secret: …` is the player's.
        is_plain = lexicon.meaning(node.label) == "name" or lexicon.marked_list(node.label)
        text, hidden = _passages(text, node.where, titled=not is_plain)
    inside = [without_secrets(part, lexicon, node, in_record=in_record or bool(name)) for part in children]
    return replace(node, text=text, children=inside + hidden)


def _flag(node: Node, lexicon: Lexicon) -> bool | None:
    """Return what `secret: true` or `gm_only: no` says of the group that holds it."""
    is_flag = lexicon.is_secret(node.label) and not lexicon.meaning(node.label)
    return words.ANSWERS.get(lexicon.key(node.text[:10])) if is_flag else None


def _passages(text: str, where: Place, *, titled: bool) -> tuple[str, list[Node]]:
    found = spans(text, lambda *_: not titled)
    said = [f"{span.title}: {span.words}" if span.title else span.words for span in found if span.is_secret]
    public = "".join(span.words for span in found if not span.is_secret).strip()
    return public, [Node(Form.SECRET, where, text=each) for each in said]


class Outliner:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.nodes: list[Node] = []

    def outline(self, root: Node) -> list[Node]:
        self._visit_all(root.children, root)
        root.end = len(self.nodes)
        return self.nodes

    def _emit(self, node: Node, parent: Node, form: Form | None = None) -> None:
        node.form, node.parent, node.start, node.end = form or node.form, parent, len(self.nodes), len(self.nodes) + 1
        self.nodes.append(node)

    def _visit_all(self, nodes: list[Node], parent: Node) -> None:
        for node in nodes:
            if node.form in _AS_THEY_ARE:
                self._whole(node, parent, node.form)
            elif node.form in {Form.LINE, Form.ITEM} and not node.label:
                self._line(node, parent)
            else:
                self._labelled(node, parent)

    def _whole(self, node: Node, parent: Node, form: Form) -> None:
        """What stands under this node is only its note, apart from the secrets."""
        self._emit(node, parent, form)
        for aside in (each for each in node.descendants() if each.form in {Form.SECRET, Form.STRAY}):
            self._emit(aside, parent)

    def _line(self, node: Node, parent: Node) -> None:
        topic, title = parent.topic, node.text.strip(" :")
        found = [phrases.Phrase("", node.text)] if topic.holds is Holds.STORY else phrases.fields(node.text)
        if node.public and len(found) == 1 and not (found[0].label and found[0].text) and self._is_title(title, topic):
            found = [phrases.Phrase(title, "")]
        elif topic.is_list and not re.search(r"[|\t]", node.text):
            is_titled = not self.lexicon.topic(found[0].label).is_strange and not node.public
            found = found if is_titled and node.form is Form.LINE else [phrases.Phrase("", node.text)]
        for label, text, _ in found[:-1]:
            self._labelled(Node(node.form, node.where, label, text), parent)
        node.label, node.text, _ = found[-1]
        self._labelled(node, parent)

    def _is_title(self, text: str, topic: Topic) -> bool:
        is_short = len(text) <= limits.NAME and not phrases.ratings_in(text, self.lexicon)
        return (
            is_short and topic.holds is not Holds.STORY and not (topic.is_list and self.lexicon.topic(text).is_strange)
        )

    def _labelled(self, node: Node, parent: Node) -> None:
        lexicon, topic = self.lexicon, parent.topic
        if node.form is Form.RECORD:
            self._name(node, topic)
        elif node.form is Form.TITLE and node.rank and (found := phrases.fields(node.label)):
            # A heading may hold a value, as `## Arete: 3` and `### Forces ●●●` do.
            if phrases.ratings_in(node.label, lexicon) and not topic.is_list:
                self._line(replace(node, form=Form.LINE, label="", text=node.label, children=[], rank=0), parent)
                self._visit_all(node.children, parent)
                return
            if found[0].text and lexicon.meaning(found[0].label) == "name":
                node.label = found[0].text
                node.children.insert(0, Node(Form.VALUE, node.where, found[0].label, node.label))
        node.label, node.text, _ = phrases.rated(node.label, node.text, lexicon)
        meaning = node.meaning = lexicon.meaning(node.label) if node.meaning is None else node.meaning
        inner, is_group = lexicon.topic(node.label), node.form in {Form.TITLE, Form.RECORD, Form.SHEET}
        if node.form in {Form.SHEET, Form.RECORD} or (is_group and not node.label):
            self._group(node, parent, topic)
        elif lexicon.marked_list(node.label) and not is_group:
            self._whole(node, parent, Form.EXACT)
        elif topic.holds is Holds.STORY and not (is_group and node.rank):
            self._whole(node, parent, Form.PROSE)
        elif topic.is_list and (inner.is_strange or inner.holds is Holds.UNKNOWN or self._is_note(node, inner, topic)):
            self._entries(node, parent)
        elif is_rated(meaning) and not (meaning == "value.appearance" and self._is_worded(node)):
            self._rating(node, parent)
        elif meaning in {"name", *words.ONE_WORD} and node.text:
            self._word(node, parent)
        elif meaning == "value.appearance":
            self._group(node, parent, Topic(Holds.STORY, node.label))
        elif node.label and inner.holds is not Holds.UNKNOWN and self._opens(node, inner):
            self._group(node, parent, inner)
        else:
            self._loose(node, parent)

    def _name(self, node: Node, topic: Topic) -> None:
        """Tell a mapping that may be a sheet from a mere group, and from a skill or an entry that has a `name` key."""
        lexicon = self.lexicon
        groups = (each for each in node.children if lexicon.key(each.label) in words.IDENTITIES)
        holder = next((each for each in (node, *groups) if lexicon.name_in(each)), None)
        name = lexicon.name_in(holder) if holder and not lexicon.is_rating(node.label) else None
        keys = (
            each for each in node.children if lexicon.key(each.label) in _TRAIT_KEYS and lexicon.is_rating(each.text)
        )
        if (
            not name
            and not lexicon.is_rating(node.label)
            and any(lexicon.key(each.label) in words.RATING.spellings for each in node.children)
        ):
            holder, name = node, next(keys, None)
        if not (holder and name) or lexicon.topic(node.label).heading == words.IDENTITY:
            node.form = Form.RECORD if node.label and not node.rank and isinstance(node.where, Cell) else Form.TITLE
            return
        holder.children.remove(name)
        is_figured = any(lexicon.key(part.label) in _FIGURES and part.text for part in node.public)
        is_person = any(lexicon.is_telling(part.label) for part in node.descendants())
        is_part = lexicon.topic(name.text).holds is Holds.TRAITS and not lexicon.topic(name.text).is_strange
        if topic.is_list or topic.holds is Holds.STORY or is_part or (is_figured and not is_person):
            node.form, node.label, node.rank = Form.VALUE, name.text, 0
            node.children += name.children
        else:
            node.children.insert(0, name)

    def _is_note(self, node: Node, inner: Topic, topic: Topic) -> bool:
        """In a list, `Weapon: Sword` starts another topic, but `Notes: worn` and `Armour 2` do not."""
        is_titled = node.form is Form.TITLE or not (inner.holds is Holds.STORY or amount_of(node.text))
        return not is_titled or (topic.holds is Holds.POWERS and node.form is Form.VALUE and bool(node.public))

    def _is_worded(self, node: Node) -> bool:
        text = node.text or next((part.text for part in node.public), "")
        return " " in text and not phrases.is_figured(text) and not isinstance(node.where, Cell)

    def _opens(self, node: Node, inner: Topic) -> bool:
        """`Skills: Law 2` is a title, but `Background: 3` and `Social: shy` are only labels."""
        if not node.text or inner.holds in {Holds.STORY, Holds.QUOTES}:
            return not amount_of(node.text)
        is_rating = any(each.label for each in phrases.cut(node.text, self.lexicon))
        return not amount_of(node.text) and (inner.is_list or is_rating)

    def _group(self, node: Node, parent: Node, topic: Topic) -> None:
        is_quoted = parent.topic.holds is Holds.QUOTES and topic.holds in {Holds.TRAITS, Holds.UNKNOWN}
        node.topic = topic._replace(holds=Holds.QUOTES) if is_quoted else topic
        self._emit(node, parent, node.form if node.form in {Form.RECORD, Form.SHEET} else Form.TITLE)
        if node.text and topic.holds is Holds.STORY:
            self._emit(Node(Form.PROSE, node.where, text=node.text), node)
        elif node.text and topic.is_list:
            self._entries(Node(Form.LINE, node.where, text=node.text), node, is_listed=True)
        elif node.text:
            self._phrases(node.text, node.where, node)
        self._visit_all(node.children, node)
        node.end = len(self.nodes)

    def _entries(self, node: Node, parent: Node, *, is_listed: bool = False) -> None:
        """Commas part the items of a list, but not a sentence or a note."""
        text = shelter_escaped(node.text)
        pieces = [] if node.label or node.public else list(phrases.segments(text))
        if len(pieces) > 1:
            label, colon, _ = pieces[0].partition(":")
            has_note = bool(re.search(r"\d ?:|\D: \D| [-–—] ", text)) or bool(colon and is_secret_title(label))
            is_listed |= parent.topic.holds is Holds.GEAR or all(re.search(r"[\d●○•)]$", each) for each in pieces)
            for piece in pieces if is_listed and not has_note else text.split("\n"):
                self._emit(Node(Form.ENTRY, node.where, text=piece), parent)
            node.text = ""
        self._whole(node, parent, Form.ENTRY)

    def _rating(self, node: Node, parent: Node) -> None:
        """Under a trait's name may stand its value, its maximum, its speciality and notes."""
        if isinstance(node.where, Cell) or node.fault or amount_of(node.text):
            self._emit(node, parent, Form.VALUE)
        elif node.text and not self._qualified(node.label, Node(Form.LINE, node.where, text=node.text), parent):
            if phrases.is_value(next(phrases.segments(node.text), "")):
                self._phrases(f"{node.label}: {node.text}", node.where, parent)
            else:
                self._phrase(phrases.noted(node.label, node.text), node.where, parent)
        for part in node.children:
            if self._qualified(node.label, part, parent):
                self._visit_all(part.children, parent)
            elif part.form is not Form.VALUE or self.lexicon.meaning(part.label) not in {None, "description"}:
                self._visit_all([part], parent)
            elif part.text and self.lexicon.key(part.label) != "name":
                is_note = self.lexicon.key(part.label) in words.NOTE.spellings | {""}
                part.label = node.label if is_note else f"{node.label} ({part.label})"
                self._whole(part, parent, Form.PROSE if is_note else Form.STRAY)

    def _qualified(self, trait: str, part: Node, parent: Node) -> bool:
        """Read `3`, `Dots: 3` or `Permanent 5, Temporary 1` as values of this trait, if the part is no more."""
        if self.lexicon.key(part.label) in words.SPECIALITY.spellings and part.public == part.children:
            part.text, part.children = part.text or ", ".join(each.flat for each in part.children), []
        is_line = part.form in {Form.LINE, Form.ITEM} and not amount_of(part.text)
        found = phrases.cut(part.text, self.lexicon) if is_line else [phrases.Phrase(part.label, part.text)]
        values = []
        for label, text, _ in found:
            is_figure = self.lexicon.key(label) in words.RATING.spellings or (not label and amount_of(text))
            own = trait if is_figure else f"{trait} {label}"
            if part.form in _AS_THEY_ARE or not (label or is_figure) or self.lexicon.meaning(own) is None:
                return False
            values.append(Node(Form.VALUE, part.where, own, text, meaning=self.lexicon.meaning(own), fault=part.fault))
        for value in values:
            self._emit(value, parent)
        return bool(values)

    def _word(self, node: Node, parent: Node) -> None:
        """In `Name: Ada, Strength 3`, the name stops at the comma."""
        rest = ""
        if node.form is not Form.VALUE:
            first, _, rest = node.text.replace("\t", "|").partition("|")
            before, comma, after = first.replace(";", ",").partition(",")
            if comma and phrases.ratings_in(after, self.lexicon):
                first, rest = before, f"{after}|{rest}"
            node.text = first.strip()
        self._emit(node, parent, Form.VALUE)
        self._phrases(rest, node.where, parent)
        self._visit_all(node.children, parent)

    def _loose(self, node: Node, parent: Node) -> None:
        """Its label means nothing here, or it has none."""
        lexicon, topic = self.lexicon, self.lexicon.topic(node.label)
        found = [] if amount_of(node.text) else phrases.cut(node.text, lexicon)
        labels = [each.label for each in found if amount_of(each.text)]
        has_ratings, is_identity = any(map(lexicon.is_rating, labels)), topic.heading == words.IDENTITY
        is_figured = any(lexicon.key(part.label) in _FIGURES and amount_of(part.text) for part in node.public[:3])
        if not node.label:
            self._phrases(node.text, node.where, parent)
            self._visit_all(node.children, parent)
        elif lexicon.is_secret(node.label) and node.text:
            node.text = node.flat.removeprefix(f"{node.label}: ")
            self._whole(node, parent, Form.SECRET)
        elif is_figured and not node.rank:
            self._whole(node, parent, Form.ENTRY)
        elif (is_identity and node.text) or amount_of(node.text):
            self._word(node, parent)
        elif has_ratings or 1 < len(labels) == len(found) or node.public or node.form is Form.TITLE:
            self._group(node, parent, topic)
        else:
            self._whole(node, parent, Form.VALUE)

    def _phrases(self, text: str, where: Place, parent: Node) -> None:
        found = phrases.cut(text, self.lexicon)
        ratings = [each for each in found if self.lexicon.is_rating(each.label)]
        if is_prose(text) and sum(each.text.count(" ") for each in found) > 4 * max(len(ratings), 1):
            # A rating inside a sentence is only offered.
            found, inside = [phrases.Phrase("", text)], [Node(Form.VALUE, where, *each[:2]) for each in ratings]
            topic = Topic(Holds.LINES, f"{text[:40]}…", is_strange=True)
            self._group(Node(Form.TITLE, where, children=inside), parent, topic)
        elif not ratings and not all(each.label and each.label.count(" ") < 4 for each in found):
            is_header = all(self.lexicon.key(each.text) in words.COLUMNS for each in found)
            found = [] if is_header else [phrases.Phrase("", text)]
        for each in found:
            self._phrase(each, where, parent)

    def _phrase(self, phrase: phrases.Phrase, where: Place, parent: Node) -> None:
        label, text, note = phrase
        is_blank = not label and (self.lexicon.is_rating(text) or self.lexicon.key(text) in words.COLUMNS)
        if not is_blank:
            self._emit(
                Node(Form.VALUE if label else Form.PROSE, where, label, text, meaning=self.lexicon.meaning(label)),
                parent,
            )
        if note:
            self._emit(Node(Form.PROSE, where, label, note), parent)
