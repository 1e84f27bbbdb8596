"""Declaring what a piece of JSON must look like, and saying where and why it does not."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from campaign.refusal import Refusal, gettext_noop

# A database takes no NUL, and UTF-8 no half of a surrogate pair.
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_SLUG = re.compile("[A-Za-z0-9_-]+")
_NOT_AN_OBJECT = gettext_noop("An object is expected here.")
MISSING = gettext_noop("This is missing.")


class Misfit(Refusal):
    """`path` grows as the error climbs out of the value, so that a sound file pays nothing for it."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message, **details)
        self.path: list[str | int] = []

    def at(self, *steps: str | int) -> "Misfit":
        self.path[:0] = steps
        return self

    @property
    def place(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{ascii(step[:60])[1:-1]}" for step in self.path)
        return "".join(steps).removeprefix(".")


class Shape:
    def read(self, value: Any) -> Any:
        """The value with its defaults filled in, in place. Raises `Misfit`."""
        raise NotImplementedError

    def trim(self, value: Any) -> Any:
        """A copy without what `read` would fill in. What does not fit is left as it is: an export drops nothing."""
        return value


class Flag(Shape):
    def read(self, value: Any) -> Any:
        if type(value) is not bool:
            raise Misfit(gettext_noop("true or false is expected here."))
        return value


@dataclass
class Whole(Shape):
    lowest: int
    highest: int

    def read(self, value: Any) -> Any:
        if type(value) is not int or not self.lowest <= value <= self.highest:
            raise Misfit(gettext_noop("A whole number from %(lowest)s to %(highest)s is expected here."), **vars(self))
        return value


@dataclass
class Text(Shape):
    longest: int
    blank: bool = True

    def read(self, value: Any) -> Any:
        if type(value) is not str or len(value) > self.longest:
            raise Misfit(gettext_noop("A text of at most %(limit)s characters is expected here."), limit=self.longest)
        if not (self.blank or value.strip()):
            raise Misfit(gettext_noop("This text cannot be empty."))
        if _UNWRITABLE.search(value):
            raise Misfit(gettext_noop("This text holds a NUL or a broken Unicode character."))
        return value


@dataclass
class Key(Shape):
    blank: bool = False
    longest: int = 50

    def read(self, value: Any) -> Any:
        if type(value) is str and len(value) <= self.longest and (_SLUG.fullmatch(value) if value else self.blank):
            return value
        message = gettext_noop("A key is expected here: 1 to %(limit)s unaccented letters, digits, - or _.")
        raise Misfit(message, limit=self.longest)


class Word(Shape):
    def __init__(self, *words: str) -> None:
        self.words = words

    def read(self, value: Any) -> Any:
        if value not in self.words:
            words = ", ".join(f'"{word}"' for word in self.words)
            raise Misfit(gettext_noop("One of these is expected here: %(words)s."), words=words)
        return value


@dataclass
class Many(Shape):
    item: Shape
    most: int
    least: int = 0

    def read(self, value: Any) -> Any:
        if type(value) is not list or not self.least <= len(value) <= self.most:
            message = gettext_noop("A list of %(least)s to %(most)s items is expected here.")
            raise Misfit(message, least=self.least, most=self.most)
        for place, item in enumerate(value):
            try:
                value[place] = self.item.read(item)
            except Misfit as misfit:
                raise misfit.at(place) from None
        return value

    def trim(self, value: Any) -> Any:
        return [self.item.trim(item) for item in value] if type(value) is list else value


@dataclass
class Nullable(Shape):
    shape: Shape

    def read(self, value: Any) -> Any:
        return None if value is None else self.shape.read(value)

    def trim(self, value: Any) -> Any:
        return self.shape.trim(value)


@dataclass
class Default:
    """A member that the file may leave out, and that then has this value."""

    shape: Shape
    value: Any


@dataclass
class Maybe:
    """A member that may be absent, and then stays so."""

    shape: Shape


Member = Shape | Default | Maybe
Members = Mapping[str, Member]


class Record(Shape):
    """An object with these members and no other. Each check then sees the whole of it."""

    def __init__(self, members: Members, checks: Iterable[Callable[[Any], None]] = ()) -> None:
        self.checks = tuple(checks)
        self.shapes = {name: each if isinstance(each, Shape) else each.shape for name, each in members.items()}
        self.required = [name for name, each in members.items() if isinstance(each, Shape)]
        self.defaults = {name: each.value for name, each in members.items() if isinstance(each, Default)}

    def read(self, value: Any) -> Any:
        if type(value) is not dict:
            raise Misfit(_NOT_AN_OBJECT)
        for name in self.required:
            if name not in value:
                raise Misfit(MISSING).at(name)
        for name, member in value.items():
            if name not in self.shapes:
                raise Misfit(gettext_noop("Paravent knows nothing of this name here.")).at(name)
            try:
                value[name] = self.shapes[name].read(member)
            except Misfit as misfit:
                raise misfit.at(name) from None
        for name, default in self.defaults.items():
            value.setdefault(name, default)
        for check in self.checks:
            check(value)
        return value

    def trim(self, value: Any) -> Any:
        if type(value) is not dict:
            return value
        return {
            name: self.shapes[name].trim(member) if name in self.shapes else member
            for name, member in value.items()
            if name not in self.defaults or member != self.defaults[name]
        }


@dataclass
class Either(Shape):
    """`choose` picks the shape from the value, which it must not trust."""

    choose: Callable[[Any], Shape]

    def read(self, value: Any) -> Any:
        return self.choose(value).read(value)

    def trim(self, value: Any) -> Any:
        try:
            return self.choose(value).trim(value)
        except Misfit:
            return value


def by(tag: str, cases: Mapping[str, Shape]) -> Shape:
    """An object whose shape depends on one of its members."""
    known = Word(*cases)

    def choose(value: Any) -> Shape:
        if type(value) is not dict:
            raise Misfit(_NOT_AN_OBJECT)
        try:
            return cases[known.read(value.get(tag))]
        except Misfit as misfit:
            raise misfit.at(tag) from None

    return Either(choose)


def having(name: str, present: Shape, absent: Shape) -> Shape:
    return Either(lambda value: present if type(value) is dict and name in value else absent)
