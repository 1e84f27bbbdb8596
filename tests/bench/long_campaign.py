"""A campaign of many evenings, built in bulk. Sixty make 6,000 entries, 170 sheets, 300 clues and 450 pages."""

from random import Random

from campaign import journal
from campaign.journal.followers import catch_up
from campaign.models import (
    Carried,
    Change,
    Character,
    Clue,
    Entry,
    Knowledge,
    Meeting,
    Page,
    PageKnowledge,
    Rating,
    Role,
    Scene,
)
from campaign.models.keys import new_key
from rolls.evening import closing
from rolls.house_rules.services import change_settings
from rolls.post.services import narrate, post
from rolls.rules.checks import Words
from tests.bench.stage import Table
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.tables import by_gm, named

LONG, TEN_TIMES_LONGER = 60, 600
# For sixty evenings. Ten times as many stay just within the limits of a campaign.
IN_SIXTY = {"entries": 6000, "sheets": 170, "scenes": 45, "clues": 300, "pages": 450, "conclusions": 18, "pictures": 6}
ROLLS = ("bob dex+ath", "maelle magic", "all per+alert", "2d6", "idriss str vs sbire", "!jeanne wits", "jeanne per")
FIGHT = ("fight bob,sbire", "bob > sbire = 2 2 2 2 2 2", "bob -1", "bob +1", "end")
SEARCHES = (("perception", "investigation"), ("perception", "alertness"), ("intelligence", "occult"))


class LongTable(Table):
    """The last fifth of what is prepared is yet to be played, and the party knows the rest."""

    def __init__(self, evenings):
        super().__init__()
        self.sizes = {name: max(1, number * evenings // LONG) for name, number in IN_SIXTY.items()}
        self._chance = chance = Random(0)
        self._words = ["".join(chance.choices("aeioulmnrstbcdp", k=chance.randint(3, 9))) for _ in range(20_000)]
        self._heroes = [seat.character for seat in self.seats]
        evening = self._play_an_evening()
        with journal.locked(self.campaign), journal.unrecorded():
            self._pictures = [picture_in(self.campaign, size=(48 + n, 32)) for n in range(self.sizes["pictures"])]
            npcs = self._add_npcs()
            clues = self._add_clues(self._add_scenes(npcs))
            self._add_pages(npcs, clues)
            self._repeat(evening)
            catch_up(self.campaign)
        run(self.campaign, "chapter Tonight", *ROLLS * 6)

    def _prose(self, words, *links):
        """Bob is in every text, to be the common word of a search."""
        return " ".join([*self._chance.choices(self._words, k=words), "Bob", *(f"[[{row}]]" for row in links)])

    def _play_an_evening(self):
        campaign, gm = self.campaign, by_gm(self.campaign)
        change_settings(gm, {"pace": "post"})
        start = campaign.entries.latest("pk").pk
        run(campaign, "chapter An evening", *ROLLS * 6, *FIGHT * 3, "note It rains", "tell bob You are followed")
        for hero in self._heroes * 2:
            narrate(gm, self._prose(40))
            post(gm, Words(hero.key, reason=self._prose(30)))
        awards = dict.fromkeys((hero.key for hero in self._heroes), 1)
        closing.close(gm, closing.Closing(awards, days=1, recap=self._prose(80)))
        evening = list(campaign.entries.filter(pk__gt=start).order_by("pk").prefetch_related("changes"))
        change_settings(gm, {"pace": "table"})
        return evening

    def _repeat(self, evening):
        copied = ("campaign_id", "kind", "format", "actor", "audience", "facts", "told", "facts_index", "told_index")
        for _ in range((self.sizes["entries"] - self.campaign.entries.count()) // len(evening)):
            twins = Entry.objects.bulk_create(Entry.now(**{name: getattr(e, name) for name in copied}) for e in evening)
            Change.objects.bulk_create(
                Change(entry=twin, ref=one.ref, model=one.model, row=one.row, before=one.before, after=one.after)
                for twin, entry in zip(twins, evening, strict=True)
                for one in entry.changes.all()
            )

    def _add_npcs(self):
        thug, campaign = named(self.campaign, "Sbire"), self.campaign
        npcs = Character.objects.bulk_create(
            Character(
                **thug.journalled_values()
                | {"key": new_key(), "name": f"Extra {n}", "in_scene": False, "description": self._prose(30)}
            )
            for n in range(self.sizes["sheets"] - campaign.characters.count())
        )
        for model, rows in ((Rating, list(thug.ratings.all())), (Carried, list(thug.carried.all()))):
            model.objects.bulk_create(
                model(**row.journalled_values() | {"character_id": npc.pk}) for npc in npcs for row in rows
            )
        Meeting.objects.bulk_create(
            Meeting(campaign=campaign, character=npc, knower=hero, place="The docks", day=739_000)
            for npc in _past(npcs)
            for hero in self._heroes
        )
        return npcs

    def _add_scenes(self, npcs):
        scenes = [
            Scene(
                campaign=self.campaign,
                title=f"Scene {n}",
                order=n,
                gm_text=self._prose(120, *self._chance.choices(npcs, k=2)),
                players_text=self._prose(40),
                picture=self._chance.choice(self._pictures),
            )
            for n in range(self.sizes["scenes"])
        ]
        for scene in _past(scenes):
            scene.status = Scene.Status.PLAYED
        Scene.objects.bulk_create(scenes)
        Role.objects.bulk_create(
            Role(scene=scene, character=npc) for scene in scenes for npc in set(self._chance.choices(npcs, k=3))
        )
        return scenes

    def _add_clues(self, scenes):
        traits, number = dict(self.campaign.traits.values_list("key", "pk")), self.sizes["clues"]
        clues = Clue.objects.bulk_create(
            Clue(
                campaign=self.campaign,
                # One in ten is a loose handout.
                scene=scenes[n * len(scenes) // number] if n % 10 else None,
                title=f"Clue {n}",
                text=self._prose(25),
                first_trait_id=traits[SEARCHES[n % 3][0]] if n % 10 else None,
                second_trait_id=traits[SEARCHES[n % 3][1]] if n % 10 else None,
                needed=1 + n % 4,
            )
            for n in range(number)
        )
        Knowledge.objects.bulk_create(
            Knowledge(campaign=self.campaign, clue=clue, knower=knower)
            for n, clue in enumerate(_past(clues))
            for knower in self._knowers(n)
        )
        return clues

    def _add_pages(self, npcs, clues):
        campaign, chance = self.campaign, self._chance
        kinds = [kind for kind in Page.Kind if kind != Page.Kind.CONCLUSION]
        number = self.sizes["pages"] - self.sizes["conclusions"]
        pages = Page.objects.bulk_create(
            Page(
                campaign=campaign,
                title=f"Lore {n}",
                kind=kinds[n % len(kinds)],
                # Every page links to the first, as many do to the city where a campaign is set.
                text=self._prose(150, "Lore 0", f"Lore {chance.randrange(number)}", chance.choice(npcs)),
            )
            for n in range(number)
        )
        PageKnowledge.objects.bulk_create(
            PageKnowledge(campaign=campaign, page=page, knower=knower)
            for n, page in enumerate(_past(pages))
            for knower in self._knowers(n)
        )
        Page.objects.bulk_create(
            Page(
                campaign=campaign,
                title=f"Conclusion {n}",
                kind=Page.Kind.CONCLUSION,
                needs=3,
                text=self._prose(20, *chance.sample(clues, 5)),
            )
            for n in range(self.sizes["conclusions"])
        )

    def _knowers(self, number):
        return [None] if number % 3 else self._chance.sample(self._heroes, 2)


def _past(rows):
    return rows[: len(rows) * 4 // 5]
