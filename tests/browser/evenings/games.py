"""What sets the two evenings apart. In both, every roll of a kind takes the same dice, and a weapon rolls one die."""

from dataclasses import dataclass

LONG_NAME = "Jeanne-Éléonore de Saint-Amour du Vieux-Lyon"
PARTY = ("Bob", "Maëlle", "Idriss", LONG_NAME)


@dataclass(frozen=True)
class Game:
    system: str
    language: str
    theme: str
    name: str
    party: str
    foes: str
    buttons: tuple[str, ...]
    words: dict[str, str]  # For the blanks in the lines of the script.


D10 = Game(
    system="d10",
    language="fr",
    theme="dark",
    name="Les très longues nuits de la Croix-Rousse",
    party=f"""Nom;Dextérité;Astuce;Athlétisme;Mêlée;Vigilance;Entéléchie;PV;Équipement
Bob;2;5;1;1;2;0;12;Épée (en main)
Maëlle;2;4;1;1;1;3;12;Épée (en main)
Idriss;2;3;1;1;3;0;12;Épée (en main)
{LONG_NAME};2;2;1;1;0;0;12;Épée (en main)
""",
    foes="""Nom : Bandit
Dextérité 2, Astuce 1, Athlétisme 1, Mêlée 1
PV 4
Équipement : Épée (en main)

Nom : Vesper
Dextérité 1, Astuce 1, Athlétisme 2, Mêlée 2
PV 9
""",
    buttons=("Dextérité", "Athlétisme"),
    words={
        "climb": "dex+ath",
        "watch": "per+vig",
        "harder": "@8 *2",
        "bare": "3d @7",
        "good": "7 8 1",
        "great": "10 9 8 7",
        "bad": "2 3 4",
        "all": "tous",
        "vs": "contre",
        "magic": "magie",
        "parry": "parade",
        "dazed": "est sonné -1 2r",
        "next": "suivant",
        "undo": "annuler",
        "chapter": "séance Les quais",
        "why": "la gouttière",
    },
)

D20 = Game(
    system="d20",
    language="en",
    theme="light",
    name="The very long nights of the Wreckers",
    party=f"""Name,Finesse,Physique,Climbing,Sword,Alertness,Arete,Vitality,Gear
Bob,6,9,1,1,2,0,12,Dagger (in hand)
Maëlle,6,8,1,1,1,3,12,Dagger (in hand)
Idriss,6,7,1,1,3,0,12,Dagger (in hand)
{LONG_NAME},6,6,1,1,0,0,12,Dagger (in hand)
""",
    foes="""Name: Bandit
Finesse 6, Physique 5, Sword 1
Vitality 4
Gear: Dagger (in hand)

Name: Vesper
Finesse 6, Physique 4
Vitality 9
""",
    buttons=("Finesse", "Physique", "Climbing"),
    words={
        "climb": "fin+phy+climb",
        "watch": "fin+men+alert",
        "harder": "@-4",
        "bare": "c12",
        "good": "9",
        "great": "1",
        "bad": "20",
        "all": "all",
        "vs": "vs",
        "magic": "magic",
        "parry": "parry",
        "dazed": "is dazed -1 2r",
        "next": "next",
        "undo": "undo",
        "chapter": "chapter The docks",
        "why": "the drainpipe",
    },
)
