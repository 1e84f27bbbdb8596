"""What the import's preview asks about whatever is no trait: where it goes."""

from hashlib import sha256
from typing import NamedTuple

from campaign.models import Campaign
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.drafts import LIST
from campaign.sheet_files.forms import AS_FILED, MOVING, QUESTIONS
from campaign.sheet_files.importing.plans import ImportPlan
from campaign.sheet_files.vocabulary import label_key
from campaign.sheets.values import LONG_TEXTS


class FilingQuestion(NamedTuple):
    label: str
    example: str
    # Where it goes unless the GM says otherwise.
    usual: str
    may_be_trait: bool
    answer: str | None

    @property
    def id(self) -> str:
        return sha256(ascii(fold(self.label)).encode()).hexdigest()[:12]


def questions_of(plan: ImportPlan | None, answers: dict[str, str]) -> list[FilingQuestion]:
    """An answer stays on the page once it has made a trait of its label, or while the file is refused."""
    found = {
        fold(label): FilingQuestion(label, label, "", True, answer)
        for label, answer in answers.items()
        if not plan or answer[:1] not in {"", MOVING, AS_FILED}
    }
    # While no sheet has a name, nothing is filed, so there is nothing to move.
    if plan and plan.arrivals:
        unknown, given = set(map(label_key, plan.reading.unknown)), {fold(label): answers[label] for label in answers}
        for label, example, usual in plan.reading.extras[:QUESTIONS]:
            question = FilingQuestion(
                label, example, _name(usual, plan), label_key(label) in unknown, given.get(fold(label))
            )
            found[fold(label)] = question
    places = {fold(label): place for place, label in enumerate(answers)}
    return [found[label] for label in sorted(found, key=lambda label: places.get(label, len(places)))][:QUESTIONS]


def destinations(campaign: Campaign, plan: ImportPlan | None, answers: dict[str, str]) -> list[tuple[str, str]]:
    names = {LIST + heading.key: heading.name for heading in campaign.headings.filter(retired=False)}
    wanted = [LIST + heading.name for heading in plan.new_headings] if plan else []
    wanted += [answer[1:] for answer in answers.values() if answer.startswith(MOVING + LIST)]
    names |= {each: _name(each, plan) for each in [*wanted, *sorted(LONG_TEXTS)] if each not in names}
    return [(MOVING + destination, name) for destination, name in names.items()]


def _name(destination: str, plan: ImportPlan | None) -> str:
    if destination in LONG_TEXTS:
        return str(words.FIELDS[destination])
    title = destination.removeprefix(LIST)
    return str(plan.headings[title] if plan and title in plan.headings else words.LISTS.get(title, title))
