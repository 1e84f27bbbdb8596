"""What a player receives does not depend on a secret."""

import json
from difflib import unified_diff

from django.db import transaction
from django.db.models import F, Q

from campaign import journal
from campaign.index.texts import catch_up
from campaign.models import Carried, Character, Condition, Knowledge, Line, Rating, SavedSpell, Scene
from rolls.house_rules.services import INITIATIVE, settings_of
from rolls.models import Fight, Request, Task
from rolls.play.table import Table
from tests.random_play.cast import HUSH
from tests.rolls.outbox.stand_ins import newest_on_discord
from tests.seated import MASKED_CSRF_TOKEN


def check_told(entry, before, after):
    """The players' version names nobody who stays hidden. A reveal only repeats what was checked in its time."""
    assert HUSH not in str(entry.told), "a secret was told"
    for pk, was in before[Character].items():
        if was["hidden"] and after[Character].get(pk, was)["hidden"] and entry.kind != "reveal":
            assert was["key"] not in str(entry.told), f"a secret was told: {was['name']} is hidden"


def check_silence(phone, news, before):
    """One thing may show of a secret: that a roll which the GM had handed to this player can no longer be made."""
    if news:
        key = phone.seat.character.key if phone.seat.character else None
        was_handed = any(
            row["status"] == "handed" and key in row["players"].split() for row in before[Request].values()
        )
        regions = json.loads(news.removeprefix("data:")).keys()
        assert regions <= ({"requests"} if was_handed else set()), f"a secret reached {phone.seat}:\n{news[:1500]}"


def check_twin(phone):
    """The same campaign, with all that this seat may not know changed or gone, sends it the same bytes."""
    real = _received(phone)
    with transaction.atomic(), journal.unrecorded():
        _change_the_secrets(phone.seat.campaign, phone.seat.character)
        catch_up()
        twin = _received(phone)
        transaction.set_rollback(True)
    changed = unified_diff(real.splitlines(), twin.splitlines(), n=1, lineterm="")
    assert real == twin, "a page depends on a secret:\n" + "\n".join(line[:300] for line in changed)


def _received(phone):
    pages = (phone.get(page).text for page in ("seat_journal", "seat_statistics", "seat_experience"))
    searches = (phone.get("seat_search", q=words).text for words in (HUSH, "other", str(phone.seat)))
    return (
        phone.everything()
        + ("" if phone.seat.character else newest_on_discord(phone.seat.campaign))
        + MASKED_CSRF_TOKEN.sub("", "".join([*pages, *searches]))
    )


def _change_the_secrets(campaign, reader):
    key, table = reader.key if reader else "nobody", Table(campaign)
    everyone = campaign.characters.all()
    hidden, npcs = everyone.filter(hidden=True), everyone.filter(is_player=False)
    everyone.update(gm_notes="Other")
    npcs.filter(entelechie__gt=0).update(entelechie=F("entelechie") + 1)
    # Twice as much of twice as many looks as healthy.
    npcs.filter(Q(shows_vitality=False) | Q(hidden=True)).update(
        vitality=F("vitality") * 2, max_vitality=F("max_vitality") * 2
    )
    for one in hidden:
        hidden.filter(pk=one.pk).update(name=f"Other {one.pk}", description="Other")
    Condition.objects.filter(character__in=hidden).delete()
    # The order of a fight shows who is quicker.
    speed = [settings_of(table.rules, table.catalog)[name] for name in INITIATIVE]
    Rating.objects.filter(character__in=npcs).exclude(trait__key__in=speed).delete()
    Carried.objects.filter(character__in=npcs, gear__kind="armour").delete()
    others = everyone.exclude(key=key)
    SavedSpell.objects.filter(character__in=others).delete()
    Line.objects.filter(Q(character__in=others) | Q(character__in=everyone, gm_only=True)).delete()

    known = Knowledge.open_to(campaign, key).values_list("clue", flat=True)
    campaign.clues.exclude(pk__in=list(known)).delete()
    campaign.scenes.update(gm_text="Other")
    campaign.scenes.exclude(status__in=Scene.SHOWN).update(title="Other", players_text="Other", picture=None)
    Task.objects.filter(campaign=campaign, secret=True).update(name="Other", total=F("total") + 7)
    Fight.objects.filter(campaign=campaign, status=Fight.Status.PREPARED).delete()
    Request.objects.filter(campaign=campaign).exclude(players__contains=key).delete()
    campaign.entries.exclude(audience__in=("all", key)).delete()
    campaign.entries.update(facts={}, facts_index="")
