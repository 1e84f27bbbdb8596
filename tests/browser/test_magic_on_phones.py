from playwright.sync_api import expect

from rolls.magic.services import save_spell
from rolls.models import Request
from rolls.requests.player_dice import settle
from rolls.rules.tasks import Opening
from rolls.tasks import services as tasks
from tests.browser.checks import assert_fits_a_phone
from tests.browser.phone import Phone
from tests.rolls.commands.box import run
from tests.rolls.play.script import Scene
from tests.tables import by_gm, named


def test_a_mage_follows_the_table_composes_an_effect_and_taps_a_saved_spell(open_page, d10):
    gm, key = by_gm(d10), named(d10, "Maëlle").key
    Scene(d10).rate("Maëlle", "quintessence", 5, current=1)
    phone, tv = Phone.of(open_page(phone=True), d10, "Maëlle"), Phone.of(open_page(), d10, None).page
    page, spell = phone.page, phone.page.locator("[data-spell=Spark]")
    save_spell(gm, key, {"name": "Spark", "spheres": {"forces": 2}, "manner": "vulgar", "quintessence": 1})
    expect(spell).to_contain_text("Quintessence −1")
    for number in range(6):
        tasks.open_task(gm, Opening(f"Ritual {number}", 100, 5))

    phone.choose("Magic")
    page.get_by_label("Forces 2").tap()
    phone.choose("Vulgar")
    expect(page.locator("[data-more]")).to_contain_text("1 more point of Quintessence: diff. 5, 81")
    page.select_option("#into", label="→ Ritual 5")
    page.locator("#quintessence [value='1']").tap()
    expect(page.locator("#outlook [data-costs]")).to_contain_text("Quintessence −1")
    assert_fits_a_phone(page)
    phone.ask()
    expect(page.locator("#manner")).to_have_count(0)
    expect(page.locator("#into")).to_have_value("")
    spell.tap()
    expect(phone.requests.last).to_contain_text("Spark")

    settle(gm, Request.objects.earliest("pk").key)
    expect(page.locator("[data-gauge=quintessence]")).to_have_attribute("data-current", "0")
    expect(spell).to_be_disabled()
    expect(phone.requests).to_contain_text("has 0 in Quintessence")
    for screen in (page, tv):
        expect(screen.locator("#latest")).to_contain_text("Quintessence −1")
        expect(screen.locator("#latest")).to_be_in_viewport(ratio=1)
    expect(tv.locator("[data-task='Ritual 5']")).to_contain_text("4 rolls left")
    expect(tv.locator("[data-task='Ritual 5']")).to_be_in_viewport(ratio=1)
    assert tv.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_a_spell_composed_in_a_fight_wounds_a_foe_heals_a_friend_and_says_so(open_page, d10):
    Scene(d10).rate("Maëlle", "quintessence", 5, current=1)
    run(d10, "fight maelle,bob,sbire")
    phone = Phone.of(open_page(phone=True), d10, "Maëlle")
    page, dock = phone.page, phone.page.locator("#outlook")
    phone.choose("Magic")
    page.get_by_label("Forces 2").tap()
    expect(page.locator("#quintessence label")).to_have_text(["0", "1"])
    page.select_option("#aim", label="→ Sbire")
    expect(dock).to_contain_text("To wound → Sbire")
    assert_fits_a_phone(page)
    page.select_option("#aim", label="→ Bob")
    expect(dock).to_contain_text("To heal → Bob")
    phone.choose("To wound")
    page.fill("#intent", "Traitor!")
    expect(dock).to_contain_text("To wound → Bob")
    page.reload()
    expect(dock).to_contain_text("To wound → Bob")
    phone.ask("Traitor!")
    expect(phone.requests).to_contain_text("Bob")
    spell = Request.objects.get().planned.spell
    assert (spell.effect, spell.dice, spell.level) == ("wound", "1D6", 2)
