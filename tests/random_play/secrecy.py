"""What a player receives does not depend on a secret."""

import json
from difflib import unified_diff

from django.db import transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Replace

from campaign import journal
from campaign.codex.index import keep_index
from campaign.codex.sights import maps_seen
from campaign.index.texts import catch_up
from campaign.journal import followers
from campaign.models import (
    Campaign,
    Carried,
    Character,
    Condition,
    Knowledge,
    Line,
    Meeting,
    PageKnowledge,
    Rating,
    SavedSpell,
    Scene,
)
from campaign.models.pages import TEXTS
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
    campaign = phone.seat.campaign
    addresses = _addresses(phone)
    real = _received(phone, addresses)
    with transaction.atomic(), journal.unrecorded():
        _change_the_secrets(campaign, phone.seat.character)
        followers.catch_up(campaign, keep_index)
        catch_up()
        # Nothing that is kept between requests may answer for the twin.
        Campaign.objects.filter(pk=campaign.pk).update(revision=-F("revision") + 10**9)
        twin = _received(phone, addresses)
        transaction.set_rollback(True)
    changed = unified_diff(real.splitlines(), twin.splitlines(), n=1, lineterm="")
    assert real == twin, "a page depends on a secret:\n" + "\n".join(line[:300] for line in changed)


def _addresses(phone):
    """These are asked for in both campaigns, so what is unknown must answer as what does not exist."""
    campaign = phone.seat.campaign
    pages = ["seat_journal", "seat_statistics", "seat_experience"]
    if phone.seat.character:
        # The file that is taken home holds the thread, and every row that the seat knows.
        pages += ["seat_take_home", "seat_sheet"]
    newest = (rows.order_by("pk").last() for rows in (campaign.pages, campaign.characters, campaign.clues))
    return [
        *map(phone.url, pages),
        f"{phone.url('seat_stream')}?poll",
        *(f"{phone.url('seat_search')}?q={words}" for words in (HUSH, "other", "lore", phone.seat)),
        *(phone.url("seat_look_up", f"{row._meta.model_name}-{row.key}") for row in newest if row),
        *(picture.url for picture in campaign.pictures.all()),
    ]


def _received(phone, addresses):
    answers = zip(addresses, map(phone.client.get, addresses), strict=True)
    texts = [f"{url} {each.status_code}\n{each.content.decode(errors='replace')}" for url, each in answers]
    texts += [phone.everything(), "" if phone.seat.character else newest_on_discord(phone.seat.campaign)]
    return MASKED_CSRF_TOKEN.sub("", "\n".join(texts))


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
    met = Meeting.objects.filter(knower__key=key)
    strangers = npcs.exclude(pk__in=met.values("character"))
    for one in strangers.filter(hidden=True):
        hidden.filter(pk=one.pk).update(name=f"Other {one.pk}", picture=None)
    for one in npcs.exclude(known_as=""):
        npcs.filter(pk=one.pk).update(name=f"Other {one.pk}", picture=None, description="Other")
    (strangers | npcs.filter(shows_description=False)).update(description="Other")
    Condition.objects.filter(Q(character__in=hidden) | Q(character__in=npcs, secret=True)).delete()
    # The order of a fight shows who is quicker.
    speed = [settings_of(table.rules, table.catalog)[name] for name in INITIATIVE]
    Rating.objects.filter(character__in=npcs).exclude(trait__key__in=speed).delete()
    Carried.objects.filter(character__in=npcs, gear__kind="armour").delete()
    others = everyone.exclude(key=key)
    SavedSpell.objects.filter(character__in=others).delete()
    Line.objects.filter(Q(character__in=others) | Q(character__in=everyone, gm_only=True)).delete()

    Meeting.objects.filter(campaign=campaign).exclude(knower__key=key).delete()
    given = PageKnowledge.open_to(campaign, key)
    PageKnowledge.objects.filter(campaign=campaign).exclude(pk__in=list(given.values_list("pk", flat=True))).delete()
    # A link to a conclusion is cut like a secret passage, so its title must stay.
    # A revealed room brings its map, without the text.
    entered = list(maps_seen(campaign, key).values_list("pk", flat=True))
    campaign.pages.filter(knowledge=None).exclude(kind="conclusion").exclude(pk__in=entered).delete()
    campaign.pages.filter(knowledge=None).update(text="Other")
    campaign.clues.update(gm_note="Other")
    for rows in (campaign.pages, everyone, campaign.scenes, campaign.clues):
        text = TEXTS[rows.model._meta.model_name][0]
        rows.update(**{text: Replace(text, Value(f"%%{HUSH}"), Value("%%Other [[Ann]] [[Docks]] "))})

    known = Knowledge.open_to(campaign, key).values_list("clue", flat=True)
    campaign.clues.exclude(pk__in=list(known)).delete()
    campaign.scenes.update(gm_text="Other")
    campaign.scenes.exclude(players_title="").update(title="Other")
    unplayed = campaign.scenes.exclude(status__in=Scene.SHOWN)
    unplayed.update(title="Other", players_title="", players_text="Other", picture=None)
    Task.objects.filter(campaign=campaign, secret=True).update(name="Other", total=F("total") + 7)
    Fight.objects.filter(campaign=campaign, status=Fight.Status.PREPARED).delete()
    requests = Request.objects.filter(campaign=campaign).exclude(players__contains=key)
    if table.rules.by_post:
        # The table is told who has a roll to make, has left orders or has asked for something in an open post.
        requests = requests.exclude(Q(status="handed") | Q(is_orders=True) | Q(post__gt="", private=False))
    requests.delete()
    # The table has seen when the turn moved, even if a hidden fighter's ended with it.
    seen_turns = list(campaign.entries.filter(kind="turn", facts__has_key="seen").values_list("pk", flat=True))
    confided = list(campaign.entries.filter(kind="post", told__to__key=key).values_list("pk", flat=True))
    campaign.entries.exclude(audience__in=("all", key)).exclude(pk__in=seen_turns + confided).delete()
    # The thread draws a narration from the GM's version, which alone has its links.
    for entry in campaign.entries.filter(kind="narration"):
        text = entry.facts["text"].replace(f"%%{HUSH}", "%%Other")
        campaign.entries.filter(pk=entry.pk).update(facts=entry.facts | {"text": text})
    campaign.entries.exclude(kind="narration").update(facts={}, facts_index="")
    campaign.entries.filter(pk__in=seen_turns).update(facts={"seen": True})
