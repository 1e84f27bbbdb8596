"""The kinds of play, whose facts are not typed yet."""

from typing import Any

from pydantic import ConfigDict

from campaign.models.facts import Facts, Group
from campaign.names import fold


def _words(facts: Any) -> list[str]:
    if isinstance(facts, list | tuple):
        return [word for each in facts for word in _words(each)]
    if not isinstance(facts, dict):
        return []
    own = [f"[{facts['key']}]"] if "key" in facts else []
    own += [
        facts[name] for name in ("name", "fr", "en", "text", "reason", "notation") if isinstance(facts.get(name), str)
    ]
    return own + _words([value for name, value in facts.items() if name != "plan"])


class Loose(Facts):
    model_config = ConfigDict(extra="allow")
    TOLD = True

    def __contains__(self, name: str) -> bool:
        return name in (self.model_extra or {})

    @property
    def verdict(self) -> Any:
        return (getattr(self, "outcome", ""), getattr(self, "score", None)) if "outcome" in self else None

    @property
    def index(self) -> str:
        return fold(" ".join(_words(self.model_extra)))


for _group, _kinds in {
    Group.ROLLS: "roll dice",
    Group.ATTACKS: "attack",
    Group.FIGHTS: "fight turn",
    Group.WOUNDS: "vitality condition gauge",
    Group.ANSWERS: "answer",
    Group.UPKEEP: "scene",
}.items():
    for _kind in _kinds.split():
        type(_kind, (Loose,), {"KIND": _kind, "GROUP": _group, "__module__": __name__})
