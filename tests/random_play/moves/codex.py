"""Pages, their links and who is given them."""

from campaign.codex import calendar, services
from campaign.codex.conclusions import Ties, conclusions_in
from campaign.journal.revisions import Revision
from campaign.models import Page
from campaign.sheets.services import edit_sheet
from rolls.clues.services import save_clue
from rolls.notebook import services as notebook
from tests.random_play.cast import HUSH
from tests.random_play.run import EVERY_SEAT


def _text(run):
    return run.lore() + "\n\nA long tale." * run.either(0, 60)


def _ignorant_seats(page):
    knowers = {row.knower and row.knower.name for row in page.knowledge.all()}
    return () if None in knowers else set(EVERY_SEAT) - knowers


def write_a_page(run):
    values = {"title": run.fresh("Guild"), "kind": run.either(*Page.Kind.values), "text": _text(run)}
    return run.calls(services.save_page, Revision(values), unseen_by=EVERY_SEAT)


def edit_a_page(run):
    page = run.one(run.campaign.pages)
    edits = {"text": _text(run)}, {"title": run.fresh("Lodge")}, {"kind": run.either(*Page.Kind.values)}
    act = run.either((services.delete_page,), *((services.save_page, Revision(edit)) for edit in edits))
    return run.calls(*act, page.key, unseen_by=_ignorant_seats(page))


def give_a_page(run):
    pages = run.campaign.pages.exclude(title__contains=HUSH)  # Giving a page tells its title.
    ungiven = pages.exclude(kind=Page.Kind.CONCLUSION).filter(knowledge=None)
    if not ungiven:
        write_a_page(run)
    page, who = run.one(run.either(ungiven.all(), pages)), run.who(is_player=True)
    if run.maybe():
        return run.calls(services.give, page.key)
    return run.calls(services.give, page.key, [who.key], unseen_by=set(EVERY_SEAT) - {who.name})


def tie_a_clue(run):
    if not conclusions_in(run.campaign):
        values = {"title": run.fresh(HUSH), "kind": Page.Kind.CONCLUSION.value}
        run.calls(services.save_page, Revision(values), unseen_by=EVERY_SEAT)
    clue, keys = run.one(run.campaign.clues), [run.one(conclusions_in(run.campaign)).key]
    edit, ties = Revision({"gm_note": run.fresh(HUSH)}), run.either(Ties(made=keys), Ties(made=keys), Ties(cut=keys))
    return run.calls(save_clue, edit, clue.key, ties, unseen_by=EVERY_SEAT)


def describe_someone(run):
    who = run.who()
    return run.calls(edit_sheet, who.key, {"description": run.lore(), "shows_description": run.maybe(odds=0.5)})


def set_the_date(run):
    return run.calls(calendar.set_date, run.fresh("Dawn"))


def write_in_the_party_page(run):
    seen = run.either("", notebook.party_text(run.campaign))
    return run.calls(notebook.write_party_page, f"{seen}\n{run.fresh('Loot')} {run.link()}".strip(), seen)


def forget_someone(run):
    met = run.campaign.characters.exclude(meetings=None)
    return run.calls(notebook.forget, (run.one(met) if met else run.who()).key)
