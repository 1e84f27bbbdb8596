from dataclasses import dataclass

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.adjustments import Adjustment
from rolls.rules.draft import Draft
from rolls.rules.events import Lifted
from rolls.rules.plans import Ready
from rolls.rules.state import Actor


@dataclass(frozen=True)
class Rest(Adjustment):
    """It gives vitality back, refills the gauges marked for it and ends the conditions that last until it."""

    kind = "rest"

    days: int = 1

    def begin(self, draft: Draft) -> Ready:
        if not 1 <= self.days <= limits.REST_DAYS:
            raise Refusal(gettext_noop("A rest lasts from 1 to %(limit)s days."), limit=limits.REST_DAYS)
        actors = draft.state.chosen(self.keys)
        if all(actor.vitality.word == "dead" for actor in actors):
            draft.require_alive(actors[0])
        for actor in actors:
            if draft.state.fighter(actor.key):
                raise Refusal(gettext_noop("%(name)s is in the fight. End it first."), name=actor.name)
            if actor.vitality.word == "dead":
                draft.notice("dead", actor)
            else:
                self._restore(draft, actor)
        return Ready()

    def _restore(self, draft: Draft, actor: Actor) -> None:
        game = draft.state.game
        if (cure := draft.heal(actor.key, self.days * game.rest_vitality)).healed:
            draft.events.append(cure)
        for key, (points, maximum) in actor.gauges.items():
            if (gauge := game.gauge(key)) and gauge.refills and points < maximum:
                draft.move_gauge(actor.key, gauge, maximum - points)
        draft.events += [Lifted(who=actor.who, name=one.name) for one in actor.conditions if one.until == "rest"]
        draft.change(actor.key, conditions=tuple(one for one in actor.conditions if one.until != "rest"))
