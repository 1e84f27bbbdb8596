"""What was played on the newest frozen release. freeze.py runs it there, so it imports that release's modules."""

import json
import random
import secrets
from datetime import timedelta
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from adventure_rows import adventure_rows
from campaign.scenes import edits as scenes
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone
from rolls.play.combat import prepared_fights
from rolls.play.demo.casts import add_casts
from rolls.play.evening import closing, loot, recap
from rolls.play.settings import change_settings
from typed_lines import lines_of, sevens

from campaign.journal import Author
from campaign.journal.corrections import correct
from campaign.journal.revisions import Revision
from campaign.journal.undo import blockers_of
from campaign.models import Entry, Gear, Invitation, OpenStream
from campaign.models.facts import kinds
from campaign.sheet_files.importing.plans import SheetFile
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets import catalog_edits, edits, headings, lines, spells
from campaign.sheets.portraits import set_portrait
from rolls.models import Fight, HouseRules
from rolls.play.table import Table
from rolls.rules.growth import next_dot
from rolls.rules.plans import Recruit
from tests.campaign.admin_page import AdminPage
from tests.pictures import picture_in
from tests.released.pages import Visitor, buttons
from tests.scenes import prepare_clue, prepare_scene

PASSWORD = "frozen horse battery"
CASTS = {
    "d10": {"a": "Bob", "b": "Maëlle", "foe": "Sbire", "boss": "Vesper", "sum": "dex+ath", "bare": "5d @7"}
    | {"traits": ("dexterity", "athletics", ""), "gauge": "willpower -1", "weapon": "knife", "armour": "riot-gear"}
    | {"skill": "drive", "good": "7", "bad": "2", "hard": "@8", "strike": "7 7 7 2 2 2"},
    "d20": {"a": "Thorveld", "b": "Dalyrus", "foe": "Pirate", "boss": "Capitaine", "sum": "pow+phy", "bare": "c14"}
    | {"traits": ("power", "physique", "brawl"), "gauge": "experience +2", "weapon": "dagger", "armour": "gambeson"}
    | {"skill": "healing", "good": "3", "bad": "19", "hard": "@-4", "strike": "3"},
}
SEARCHES = ("drainpipe", "PLUIE ete", "dazed", "Dextérité", "power", "1d6", "traitor", "Zoe", "Not now")
KINDS = ("Rolls", "Attacks", "Fights and turns", "Wounds, conditions and gauges", "Notes", "Answers to requests")


class Dice:
    """Stands in for chance. Once its faces are used up, the last one repeats."""

    def __init__(self):
        self.faces, self.seeded = [], random.Random(1)

    def __call__(self, sides):
        if not self.faces:
            return self.seeded.randrange(sides)
        return min(self.faces.pop(0) if len(self.faces) > 1 else self.faces[0], sides) - 1


DICE = Dice()


class Game:
    def __init__(self, campaign, login):
        self.campaign, self.cast = campaign, CASTS[campaign.system]
        self.is_d10 = campaign.system == "d10"
        self.gm = Visitor(campaign.get_absolute_url(), login)
        self.author = Author(campaign, "gm")
        self.seats = {name: self.gm.seat(path) for name, path in self.gm.invitations().items()}
        self.before = {}

    def key(self, role):
        return self.campaign.characters.get(name=self.cast.get(role, role), archived=False).key

    def seat(self, role):
        return self.seats[self.cast[role]]

    @property
    def last(self):
        return self.campaign.entries.latest("pk")

    def type(self, *lines):
        """After a ~ come the faces that the server will roll."""
        for line in lines:
            command, _, faces = line.format(**self.cast).partition("~")
            DICE.faces = [int(face) for face in faces.split()]
            self.gm.type(command)
        DICE.faces = []
        return self.last

    def state(self):
        return self.gm.state() | {"adventure": adventure_rows(self.campaign)}

    def chapter(self, name):
        self.before[name] = self.state()
        self.type(f"chapter {name}")

    def undo(self, entry):
        self.gm.do(f"journal/{entry.key}/undo/", along_with=" ".join(each.key for each in blockers_of(entry)))

    def reveal(self, entry, to="all"):
        self.gm.do(f"journal/{entry.key}/reveal/", to=to)

    def switch(self, role, switch, *states):
        for on in states:
            self.gm.do(f"cast/{self.key(role)}/switch/", switch=switch, on=on)

    def traits(self):
        return {f"trait_{slot}": key for slot, key in enumerate(self.cast["traits"])}

    def ask(self, role, mode, reason, **more):
        more = {"action": self.traits(), "attack": {"target": self.key("target")}}.get(mode, {}) | more
        self.seat(role).do("ask/", mode=mode, reason=reason, **more)

    def own_dice(self, role, reason, faces):
        self.seat(role).press(buttons(self.seat(role).request(reason), "Roll")[0], typed=faces)

    def rolls(self):
        self.chapter("Rolls")
        self.type(
            "{a} {sum} {hard} +1 # <b>the drainpipe</b>",
            "{a} {sum} ~ {bad}",
            "{a} {sum} = {strike}",
            "all {sum}",
            "{foe} {sum}",
            "{bare} # a passer-by",
            "{a} {sum} vs {foe} vs {bare} ~ {good} {bad}",
            "{a} {sum} vs {b} ~ " + ("2" if self.is_d10 else "20"),
            "{bare} vs {bare} ~ {good}",
            "{b} magic @8 ~ 10 10 1 8 9",
            "{b} magic @5 > {foe} 1d2+1 ~ 8 8 8 1",
            "{b} magic > {foe},{a} 1 ~ 8",
            "{b} magic > {foe} 1d6 ~ 2",
            "2d6-1d4+1 # falling tiles",
            "1d100 = 42",
            "note Il pleut, <i>pluie</i> d’été",
            "{a} {gauge} # a long night",
        )
        self.gm.do("journal/note/", text="Two lines,\nof a secret", secret=True)
        if self.is_d10:
            self.type(
                "{a} {sum} *3 wp ~ 7 7 2", "{a} {sum} wp ~ 1 2", "{a} {sum} -9", "{a} willpower", "all paradox +2"
            )
            self.seat("b").do("gauge/", gauge="quintessence", points=3)
        else:
            self.type("all experience +1")
            self.seat("b").do("gauge/", gauge="experience", points=-1)

    def secrets(self):
        self.chapter("Secrets")
        if not self.is_d10:
            self.type("{boss} hide")
        self.reveal(self.type("!{a} {sum} # for one"), self.key("a"))
        self.reveal(self.type("!{foe} {sum} # for all"))
        self.reveal(self.type("!2d6"))
        self.reveal(self.type("!note The mayor lies"), self.key("b"))
        self.reveal(self.type("{boss} {sum} # unseen"))
        self.reveal(self.type("!{foe} > {a} ~ {bad}"))
        self.reveal(self.type("!{a} -1"))
        self.type("undo", "!note A traitor is among them", "!{b} {sum} # never told", "{a} {sum} vs {boss}")
        self.type(
            "{a},{boss} -1d6 ~ 3", "{boss} is cursed -2", "{a},{boss} is dazed -1 2r # a bang", "{a},{boss} not dazed"
        )
        self.type("all +1d6 = 1", "{foe} +2 # a swig", "{boss} show")
        self.switch("foe", "in_scene", False, True)
        self.switch("a", "open_to_player", True, False)
        self.switch("foe", "shows_vitality", True)
        self.type("{foe} -1")
        self.switch("foe", "shows_vitality", False)

    def sheets(self):
        self.chapter("Sheets")
        by, skill = self.author, self.cast["skill"]
        knots = catalog_edits.save_trait(by, None, {"name": "Knots", "kind": "skill", "group": "skills" * self.is_d10})
        luck = catalog_edits.save_trait(by, None, {"name": "Luck", "kind": "gauge", "start": 3, "starts_full": True})
        catalog_edits.save_trait(by, knots.key, {"name": "Ropework", "maximum": 7})
        catalog_edits.save_trait(by, luck.key, {"start": 4, "starts_full": False})
        catalog_edits.move_trait(by, "brawl", up=False)
        whip = catalog_edits.save_gear(by, None, {"name": "Whip", "kind": "weapon", "dice": "1d4"})
        catalog_edits.save_gear(by, whip.key, {"dice": "1d4+1", "skill": knots.key, "unparriable": True})
        catalog_edits.save_gear(by, self.cast["armour"], {"protection": 2})
        for retired in (True, False):
            catalog_edits.save_trait(by, skill, {"retired": retired})
            catalog_edits.save_gear(by, whip.key, {"retired": retired})
        catalog_edits.save_trait(by, skill, {"retired": True})
        changes = {"gm_notes": "Owes the mayor", "description": "Taller now.", "max_vitality": 20, "vitality": 18}
        changes |= {f"value.{knots.key}": 6, "speciality.brawl": "Headbutts", f"value.{luck.key}": 5}
        changes |= {f"current.{luck.key}": 2, f"gear.{whip.key}": "carried", f"gear.{self.cast['armour']}": "readied"}
        edits.edit_sheet(by, self.key("a"), changes)
        self.switch("b", "open_to_player", True)
        edits.edit_sheet(
            Author(self.campaign, self.cast["b"]), self.key("b"), {"description": "Tired."}, for_player=True
        )
        zoe = edits.create_sheet(by, {"name": "Zoe", "is_player": False, "in_scene": False})
        edits.edit_sheet(by, zoe.key, {"name": "Zoé d’Arc", "entelechie": 1, "shows_vitality": True})
        twin = edits.duplicate_sheet(by, zoe.key)
        for archived in (True, False, True):
            edits.set_archived(by, twin.key, archived)

        edits.edit_sheet(by, zoe.key, {"hidden": True, "in_scene": True})
        self.undo(self.last)

        crowd = f"Name,Brawl\n{self.cast['foe']},3\n" + "".join(f"Extra {n},1\n" for n in range(1, 11))
        import_sheets(by, SheetFile(crowd.encode(), "crowd.csv", as_players=False))
        self.undo(self.last)
        pair = f"Name,Brawl,Stealth,Juggling\nGaspard,2,1,2\n{self.cast['foe']},3,1,\n"
        import_sheets(by, SheetFile(pair.encode(), "pair.csv", as_players=False, added={"Juggling": "skill"}))

        admin, gaspard = self.gm.client, self.campaign.characters.get(name="Gaspard")
        rows = [("conditions", {"name": "blessed", "modifier": 1}), ("carried", {"gear": whip.pk, "readied": "on"})]
        assert AdminPage(admin, gaspard).save(
            rows, in_scene=False, gm_notes="A spy", ratings__0__DELETE="on", ratings__1__value=4
        )
        assert AdminPage(admin, Gear).save(
            campaign=self.campaign.pk, kind="armour", name_fr="Cape", name_en="Cloak", protection=1
        )
        assert AdminPage(admin, knots).save(name_fr="Matelotage")
        assert AdminPage(admin, self.campaign).save(name="Renamed")
        self.undo(self.last)
        catalog_edits.save_trait(by, knots.key, {"maximum": 8})
        self.undo(self.last)
        catalog_edits.save_gear(by, whip.key, {"name": "Lash"})
        self.undo(self.last)

    def house_rules(self):
        self.chapter("House rules")
        by, pair = self.author, ("perception", "alertness") if self.is_d10 else ("mental", "alertness")
        change_settings(by, {"tens": "once", "ones": "first", "botch": "no-success", "wide_difficulty": True})
        self.type("{b} magic @3 ~ 1 2", "{b} magic ~ 10 7 7 1")
        change_settings(by, {"tens": "off", "ones": "off", "botch": "net-negative", "players_see_odds": False})
        change_settings(by, {"ones": "all", "players_roll": not self.is_d10})
        if self.is_d10:
            self.type("{a} > {foe} ~ 1")
        else:
            change_settings(by, {"strictly_under": True, "naturals": True, "players_roll": False})
            self.type("{a} {sum} +9 ~ 20", "c0 ~ 1", "c14 ~ 14")
        change_settings(
            by, {"initiative_first": pair[0], "initiative_second": pair[1], "name": f"Frozen {self.campaign.system}"}
        )
        usual = ("dexterity", "wits") if self.is_d10 else ("finesse", "physique")
        change_settings(
            by,
            {
                "tens": "chain",
                "botch": "off",
                "players_roll": True,
                "initiative_first": usual[0],
                "initiative_second": usual[1],
            },
        )
        assert AdminPage(self.gm.client, HouseRules.objects.get(campaign=self.campaign)).save(players_see_odds="on")
        change_settings(by, {"tens": "off"})
        self.undo(self.last)

    def answers(self):
        self.chapter("Answers")
        self.cast = self.cast | {"target": self.cast["foe"]}
        for role, mode, granted in (
            ("a", "action", False),
            ("a", "attack", True),
            ("b", "magic", True),
            ("b", "parry", False),
        ):
            self.ask(role, mode, f"May I? ({mode})")
            card = self.gm.request(f"({mode})")
            self.gm.press(buttons(card, "Grant" if granted else "Decline")[0], reason="" if granted else "Not now")
        self.type("{a} {sum} ask # with my own dice")
        self.own_dice("a", "my own dice", self.cast["strike"])
        for slip in (
            "{a} {sum} # a slip",
            "2d6",
            "note A slip",
            "chapter A slip",
            "{a} {gauge}",
            "{boss} hide",
            "fight",
        ):
            self.type(slip, "undo")
        self.type("{a} > {foe} " + ("wp = 7 7 2 2 2 2 3" if self.is_d10 else "= 3 2 1"), "undo")
        first = self.type("{foe} -1")
        self.type("{foe} -2", "{foe} +1")
        self.undo(first)
        first = self.type("{b} is dazed -1")
        self.type("{b} not dazed")
        self.undo(first)

    def prepare(self, name, **copies):
        keys = {self.key(role): number for role, number in copies.items()}
        fields = {f"copies-{key}": number for key, number in keys.items()} | {f"hidden-{self.key('boss')}": True}
        self.gm.do("fight/prepare/", name=name, fighters=list(keys), **fields, **{f"side-{self.key('boss')}": 2})

    def first_fight(self):
        self.chapter("A fight")
        self.prepare("Given up", foe=1)
        self.gm.do(f"fight/prepared/{Fight.objects.get(campaign=self.campaign, name='Given up').key}/discard/")
        self.prepare("Night watch", foe=2, boss=0)
        self.type("{foe} -1", "{foe} +9", "{a} draw bare", "{a} draw {weapon}")
        self.type("fight ambush" if self.is_d10 else "fight boarding")
        strike, guard = ("7 " * 6, "2 " * 4) if self.is_d10 else ("3 ", "19 ")
        self.cast |= {
            "one": f"'{self.cast['foe']} 1'",
            "two": f"'{self.cast['foe']} 2'",
            "three": f"'{self.cast['foe']} 3'",
        }
        self.type(
            *(
                ("vesper pass", "idriss brief # shouts")
                if self.is_d10
                else ("{three} pass", "'pirate 4' brief # shouts")
            )
        )
        self.type(
            f"{{a}} > {{one}} parry ~ {strike}{guard}4",
            "{two} > {b} dodge ~ " + ("7 2 2 2 7" if self.is_d10 else "12 1"),
            "{three} > {a} parry overrule ~ " + ("7 2 2 2 7" if self.is_d10 else "12 1"),
            "{a} > {two} ko with whip ~ " + ("7 " * 10 + "4" if self.is_d10 else "3 4"),
            "{b} draw bare" if not self.is_d10 else "jeanne draw club",
            "{b} magic @5 > {boss} 1d6 ~ 8 8 8 5",
            "{two} +1",
            "next",
            "undo",
            "next",
            "{boss} > {a} ~ " + ("7 " * 7 + "1" if self.is_d10 else "3 1"),
            "join 1x {foe}",
            "{b},{three} leave",
            "join {b},{three}",
            "{boss} hide",
            "{boss} brief",
        )
        while f"{self.cast['foe']} 1" not in self.gm.table()["acting"]:
            self.type("next")
        self.type("{one} -99", "next", "{three} -99", "{a} > {two} ko ~ " + ("7 " * 6 + "10" if self.is_d10 else "3 6"))
        self.type("{a} > {two} ko ~ " + ("7 " * 6 + "10" if self.is_d10 else "3 6"))
        self.type("{boss} > {b} ~ {bad}", "end", "undo", "end", "{boss} hide")

    def lists_and_growth(self):
        self.chapter("Growth")
        by, hero = self.author, self.key("a")
        debts, belongings = headings.add_heading(by, "Debts"), self.campaign.headings.get(key="belongings")
        lines.save_line(by, hero, {"heading_id": debts.pk, "name": "The mayor", "note": "Since May", "gm_only": True})
        lines.save_line(by, hero, {"heading_id": debts.pk, "name": "Uncle Paul", "number": 40, "note": "For the van"})
        gold = lines.save_line(by, hero, {"heading_id": belongings.pk, "name": "Gold", "number": 12})
        lines.count_line(Author(self.campaign, self.cast["a"]), hero, gold.key, -2)
        lost = lines.save_line(by, hero, {"heading_id": belongings.pk, "name": "Umbrella"})
        lines.delete_line(by, hero, lost.key)
        set_portrait(by, hero, Revision({"picture_id": picture_in(self.campaign, "blue").pk}))
        self.type("all +20", "{a} experience +40")
        self.gm.do(f"cast/{hero}/experience/", **self.dot("stealth"))
        weapon = "knife" if self.is_d10 else "cutlass"
        fallen = edits.create_sheet(by, {"name": "Fallen", "is_player": False, f"gear.{weapon}": "carried"})
        self.type("fallen -99")
        loot.hand_over(by, fallen.key, weapon, self.key("b"))
        correct(by, self.type("note It rians").key, "It rains")
        self.type("tell {a} You are followed", "{a} -4", "{a} is tired -1 rest", "rest 2")
        closing.close(by, closing.Closing({hero: 1}, 0, "", closing.last_key(self.campaign)))

    def dot(self, trait):
        table = Table(self.campaign)
        dot = next_dot(table.game, table.state([self.key("a")]).actor(self.key("a")), trait)
        return {"trait": trait, "rating": dot.rating, "price": dot.price}

    def magic_and_tasks(self):
        self.chapter("Magic")
        spheres = {"spheres": {"forces": 2}, "manner": "vulgar"} if self.is_d10 else {}
        for values in (
            {"name": "Spark", "effect": "wound", "dice": "1d2", "per_success": True, "note": "Blue"} | spheres,
            {"name": "Ward", "effect": "condition", "condition": "warded", "modifier": 1, "until": "rest"},
            {"name": "Balm", "effect": "heal", "dice": "1d4"},
        ):
            spells.save_spell(self.author, self.key("b"), values)
        self.type("{b} magic spark > {a} ~ 8 2 2 1", "{b} magic balm > {a} ~ 8", "{b} magic ward > {a} ~ 8")
        if self.is_d10:
            self.type("{b} magic forces2 prime witnessed q1 ~ 8", "{b} paradox +5", "{b} backlash ~ 7 2")
        self.type("task lock *2 3r", "{a} {sum} into lock ~ {good}", "close lock", "!task plot *9")
        self.type("task ritual *20", "{b} magic @6 into ritual ~ 8 2")

    def adventure(self):
        self.chapter("The docks")
        campaign, cast, roll = self.campaign, (self.cast["foe"], self.cast["boss"]), " ".join(self.cast["traits"])
        prepare_scene(campaign, "Inn", *cast, players_text="A **warm** room.")
        texts = {"gm_text": "The *mayor* waits.", "players_text": "Fog, <b>l’été</b>."}
        docks = prepare_scene(campaign, "Docks", *cast, picture_id=picture_in(campaign).pk, **texts)
        crypt = prepare_scene(campaign, "Crypt", self.cast["foe"], gm_text="Not yet.")
        prepared_fights.prepare(self.author, "Guards", [Recruit(self.key("foe"), 2)], scene=crypt.key)
        scenes.delete_scene(self.author, prepare_scene(campaign, "Attic").key)
        prepare_clue(campaign, docks, "Footprints", roll, needed=1, text="Small ones.")
        letter = prepare_clue(campaign, docks, "Letter", picture_id=picture_in(campaign, "white").pk)
        prepare_clue(campaign, docks, "Ring", text="Engraved.")
        prepare_clue(campaign, None, "Rumour", text="All know it.")
        self.type("scene inn", "scene docks", "{a} search ~ {good}", "clue letter > {a}", "clue rumour > all")
        self.seat("a").do(f"clues/{letter.key}/share/")
        self.type("fight {a},{b},3x {foe}", "{a} is covered -2 against fight")
        self.type("{foe}s > {a},{b} overrule ~ {bad}", "{a} > {foe}s sweep overrule ~ {good} 2", "end")
        words = recap.draft(campaign)
        closing.close(self.author, closing.Closing({self.key("a"): 2}, 1, words, closing.last_key(campaign)))

    def second_fight(self):
        self.chapter("Tonight")
        self.type("{a} -1", "all +20", "fight {a},{b},{boss},2x {foe}")
        self.gm.do(
            "fight/join/",
            fighters=[self.key("foe")],
            **{f"copies-{self.key('foe')}": 1, f"hidden-{self.key('foe')}": True},
        )
        self.type("{b} is blessed +1", "{two} is dazed -1 2r", "{a} -3")
        if self.is_d10:
            self.type("{boss} pass")
        self.cast["target"] = f"{self.cast['foe']} 2"
        self.gm.do(
            "pin/", who=self.key("a"), mode="action", bonus=2, difficulty=8 if self.is_d10 else -3, **self.traits()
        )
        self.gm.do("pin/", who=self.key("b"), mode="magic", magic_difficulty=9, needed=2)
        self.ask("b", "magic", "I douse the lamps")
        self.ask("b", "attack", "I swing")
        self.ask("b", "parry", "I guard")
        self.type("{a},{b} {sum} ask # All together", "{a} > {one} ask # Strike now")
        self.own_dice("a", "All together", self.cast["strike"])
        self.own_dice("a", "Strike now", self.cast["strike"])
        # These come last, or the party's roll would answer them.
        self.ask("a", "action", "I climb", willpower=self.is_d10)
        self.type("{b} {sum} ask # Keep your feet")
        self.seat("a").do("experience/", **self.dot("stealth"))
        self.ask("a", "action", "Is the door locked?", **dict.fromkeys(self.traits(), ""))
        for role in "ab":
            seat = self.seat(role)
            seen = seat.open().css_first("input[name=seen]").attributes["value"]
            seat.do("notes/", notes=f"Notes of {self.cast[role]}:\ntrust <nobody>, même l’été.", seen=seen)

    def record(self):
        """Writes the campaign's files. Gives what its pages show."""
        system, gm = self.campaign.system, self.gm
        call_command("export_campaign", self.campaign.key, f"{system}.json", stdout=StringIO())
        Path(f"{system}-cast.csv").write_bytes(gm.fetch("sheets/export/").content)
        Path(f"{system}-forum.txt").write_text(gm.open(f"sheets/{self.key('a')}/forum/").css_first("textarea").text())
        read = {}
        for file in (f"{system}-cast.csv", f"{system}-forum.txt"):
            call_command("import_sheets", file, "--system", system, "--dry-run", "--json", stdout=(out := StringIO()))
            read[file] = json.loads(out.getvalue())
        readers = {"gm": gm} | {name: self.seats[name] for name in (self.cast["a"], self.cast["b"], "Shared screen")}
        seeker = self.seat("a")
        return {
            "screen": gm.home,
            "keys": dict(self.campaign.characters.filter(archived=False).values_list("name", "key")),
            "seats": {name: {"home": seat.home, "cookies": seat.cookies} for name, seat in self.seats.items()},
            "invitations": gm.invitations(),
            "state": self.state(),
            "before": self.before,
            "read": read,
            "tables": {name: reader.table() for name, reader in readers.items()},
            "journal": {
                name: {language: Visitor(reader.home, reader.cookies, language).reading() for language in ("en", "fr")}
                for name, reader in readers.items()
            },
            "found": {
                name: {
                    "q": {words: reader.reading(q=words) for words in SEARCHES},
                    "kind": {
                        label: reader.reading(kind=reader.choices("kind")[label])
                        for label in (*KINDS, "Revealed secrets")
                    },
                    "character": {
                        who: reader.reading(character=self.key(who)) for who in (self.cast["boss"], self.cast["b"])
                    },
                }
                for name, reader in (("gm", gm), (self.cast["a"], seeker))
            },
        }


def typed(campaign, login):
    """Writes the campaign that the guide's lines start from. Gives what each of them wrote."""
    game = Game(campaign, login)
    if game.is_d10:
        spark = {"name": "Spark", "spheres": {"forces": 2}, "effect": "wound", "dice": "1d2"}
        spells.save_spell(game.author, game.key("b"), spark)
        edits.edit_sheet(game.author, game.key("a"), {"speciality.brawl": "Headbutts", "speciality.melee": "Knives"})
        docks = prepare_scene(campaign, "The docks", "Mère Cottivet")
        prepare_clue(campaign, docks, "The letter")
        prepare_clue(campaign, docks, "Footprints", "perception investigation", needed=1)
    call_command("export_campaign", campaign.key, f"{campaign.system}-before-lines.json", stdout=StringIO())
    written = []
    with patch("secrets.randbelow", sevens):
        for line in lines_of(campaign.system, "en"):
            before = campaign.entries.count()
            game.gm.type(line)
            assert campaign.entries.count() == before + 1, line
            written.append({name: getattr(game.last, name) for name in ("kind", "format", "facts", "audience")})
    return written


def play():
    secrets.randbelow = DICE
    settings.ALLOWED_HOSTS.append("testserver")
    settings.SESSION_COOKIE_AGE *= 500  # The stored login must outlive the tests.
    user = User.objects.create_superuser("gm", password=PASSWORD)
    browser = Visitor("/")
    assert browser.do("accounts/login/", username="gm", password=PASSWORD).status_code == 302
    login = {settings.SESSION_COOKIE_NAME: browser.cookies[settings.SESSION_COOKIE_NAME]}
    seen = {"login": login, "password": PASSWORD}
    with transaction.atomic():
        seen["lines"] = {system: typed(campaign, login) for system, campaign in add_casts(user).items()}
        transaction.set_rollback(True)
    for campaign in add_casts(user).values():
        game = Game(campaign, login)
        for part in (
            game.rolls,
            game.secrets,
            game.sheets,
            game.house_rules,
            game.answers,
            game.first_fight,
            game.lists_and_growth,
            game.magic_and_tasks,
            game.adventure,
            game.second_fight,
        ):
            part()
        seen[campaign.system] = game.record()
    tomorrow = timezone.now() + timedelta(days=1)
    Invitation.objects.create(campaign=campaign, issuer=user, expires=tomorrow)
    OpenStream.objects.create(seat=campaign.seats.first(), page="left-open", expires=timezone.now())
    assert not (missed := kinds().keys() - set(Entry.objects.values_list("kind", flat=True))), missed
    models = (model for app in ("campaign", "rolls") for model in apps.get_app_config(app).get_models())
    assert not (empty := [model for model in models if not model.objects.exists()]), empty
    Path("seen.json").write_text(json.dumps(seen, ensure_ascii=False, indent=1))
    call_command("backup", "backup.sqlite3", stdout=StringIO())
    connection.close()  # The last one to close folds the write-ahead log into the database.
