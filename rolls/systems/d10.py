"""The D10 pool as an action system. Its dice are in rules/pool.py, since magic uses them in every campaign."""

from campaign.refusal import gettext_noop
from campaign.starters import Preset, Starter, Traits, Weapon
from rolls.rules.dice.budget import Allowance
from rolls.rules.dice.system import ActionSystem
from rolls.rules.pool import Pool

STARTER = Starter(
    title=gettext_noop("D10 pool"),
    pitch=gettext_noop("Roll attribute + skill ten-sided dice and count the successes. Starts with modern-day mages."),
    traits=(
        Traits("attribute", "physical", "Force/Strength, Dextérité/Dexterity, Vigueur/Stamina", minimum=1),
        Traits("attribute", "social", "Charisme/Charisma, Manipulation, Apparence/Appearance", minimum=1),
        Traits("attribute", "mental", "Perception, Intelligence, Astuce/Wits", minimum=1),
        Traits(
            "skill",
            "talents",
            "Art, Athlétisme/Athletics, Bagarre/Brawl, Commandement/Leadership, Empathie/Empathy, "
            "Expérience de la rue/Streetwise, Expression, Intimidation, Intuition/Awareness, Subterfuge, "
            "Vigilance/Alertness",
        ),
        Traits(
            "skill",
            "skills",
            "Armes à feu/Firearms, Artisanats/Crafts, Arts martiaux/Martial Arts, Conduite/Drive, "
            "Étiquette/Etiquette, Furtivité/Stealth, Méditation/Meditation, Mêlée/Melee, Recherches/Research, "
            "Survie/Survival, Technologie/Technology",
        ),
        Traits(
            "skill",
            "knowledges",
            "Cosmologie/Cosmology, Droit/Law, Énigmes/Enigmas, Érudition/Academics, Ésotérisme/Esoterica, "
            "Informatique/Computer, Investigation, Médecine/Medicine, Occultisme/Occult, Politique/Politics, "
            "Sciences/Science",
        ),
        Traits(
            "sphere",
            "",
            "Correspondance/Correspondence, Entropie/Entropy, Esprit/Spirit, Forces, Matière/Matter, Prime, "
            "Psyché/Mind, Temps/Time, Vie/Life",
        ),
        Traits("gauge", "", "Volonté/Willpower", maximum=10, start=5, starts_full=True, refills=True),
        Traits("gauge", "", "Quintessence", maximum=99, start=20),
        Traits("gauge", "", "Paradoxe/Paradox", maximum=99, start=20, players_spend=False),
        Traits("gauge", "", "Expérience/Experience", maximum=99, start=99, players_raise=False),
    ),
    weapons=(
        Weapon("Mains nues/Bare hands", "1D10-4", "brawl"),
        Weapon("Couteau/Knife", "1D10-1", "melee"),
        Weapon("Matraque/Club", "1D10-2", "melee"),
        Weapon("Épée/Sword", "1D10", "melee"),
        Weapon("Pistolet/Pistol", "1D10+2", "firearms", unparriable=True),
        Weapon("Fusil de chasse/Shotgun", "2D10", "firearms", unparriable=True),
    ),
    armour={
        "Blouson de cuir/Leather jacket": 1,
        "Gilet pare-balles/Bulletproof vest": 3,
        "Tenue d'assaut/Riot gear": 5,
    },
    vitality=10,
    headings=(
        "Identité/Identity",
        "Historiques/Backgrounds",
        "Atouts et handicaps/Merits and flaws",
        "Possessions/Belongings",
    ),
    initiative=("dexterity", "wits"),
    attack=("dexterity",),
    dodge=("dexterity", "athletics"),
    search=("perception", "investigation"),
    action=("",),
)
BUDGET = Allowance(
    attribute=(7, 5, 3),
    skill=(13, 9, 5),
    sphere=6,
    background=7,
    arete=1,
    willpower=5,
    attribute_base=1,
    highest_skill=3,
    highest_arete=3,
    freebies=15,
    price_attribute=5,
    price_skill=2,
    price_sphere=7,
    price_background=1,
    price_arete=4,
    price_willpower=1,
)
SYSTEM = ActionSystem(Pool, STARTER, players_roll=False, budget=BUDGET)
MAGE = Preset(
    title=gettext_noop("Mage"),
    pitch=gettext_noop(
        "The D10 pool with health levels, soak, rolled initiative, botches and difficulties from 2 to 10."
    ),
    system="d10",
    house_rules={"wounds": "levels", "initiative": "rolled", "botch": "no-success", "wide_difficulty": True},
)
