"""The lines of the guide's table, which story.py typed on the demos' casts. A bar comes before the French form."""

LINES = {
    "d10": """
        bob dex+ath @7 *3 +1 wp | bob dex+ath @7 *3 +1 volonte
        bob willpower | bob volonte
        5d @7
        maelle magic @8 | maelle magie @8
        maelle magic > sbire 2d6 = 6 2 2 1 2 | maelle magie > sbire 2d6 = 6 2 2 1 2
        all per+alert | tous per+vig
        bob,maelle dex+ath
        bob str @8 vs idriss sta +1 | bob force @8 contre idriss vigueur +1
        bob -2d6 = 1 3
        idriss -2d6 = 1 3
        idriss -2
        all +3 | tous +3
        bob willpower -1 | bob volonte -1
        bob is dazed -1 2r | bob est dazed -1 2r
        bob not dazed | bob sans dazed
        2d6-1
        note It rains
        chapter The docks | séance The docks
        !bob dex+ath = 3 9 5 7 5 6 # drainpipe
        "mere cot" per
        bob draw bare | bob degaine mains
        fight | combat
        vesper show | vesper montre
        vesper hide | vesper cache
        next | suivant
        next | suivant
        bob pass | bob passe
        undo | annuler
        bob brief | bob bref
        undo | annuler
        bob is covered -2 against fight | bob est covered -2 contre combat
        bob is prone, fight | bob est prone, combat
        bob draw knife | bob degaine couteau
        bob leave | bob quitte
        end | fin
        bob-5
        maelle magic > bob +2d6 | maelle magie > bob +2d6
        maelle magic > sbire 1d2 per success | maelle magie > sbire 1d2 par succès
        sbire +9
        maelle magic > sbire is dazed -1 2r | maelle magie > sbire est dazed -1 2r
        maelle quintessence +5
        maelle magic forces2 prime vulgar q1 | maelle magie forces2 prime vulgaire q1
        maelle magic forces witnessed | maelle magie forces témoins
        maelle magic spark | maelle magie spark
        maelle magic spark q2 > sbire | maelle magie spark q2 > sbire
        maelle paradox +5
        maelle backlash | maelle contrecoup
        bob dex+brawl spec | bob dex+bag spé
        bob > sbire spec = 2 2 2 2 2 2 | bob > sbire spé = 2 2 2 2 2 2
        task ritual *10 5r | tâche ritual *10 5r
        maelle magic into ritual | maelle magie vers ritual
        continue ritual | continuer ritual
        continue | continuer
        close ritual | ranger ritual
        scene docks | scène docks
        clue letter > bob,jeanne | indice letter > bob,jeanne
        clue letter > all | indice letter > tous
        bob,jeanne search int+occult @7 | bob,jeanne fouille int+occultisme @7
        search | fouille
        bob is tired -1 rest | bob est tired -1 repos
        bob,jeanne rest 3 | bob,jeanne repos 3
        rest 3 | repos 3
        tell bob You are followed | dire bob You are followed
        /r 2d8
        !roll 2d8
        d%
        2d4x5
        1d8 falling tiles
        6d10 @7
        6d10>=7
        6d10 t7
        6d10
    """,
    "d20": """
        c14
        thorveld pow+phy @-4 | thorveld pui+phy @-4
        thorveld pow+phy vs dalyrus | thorveld pui+phy contre dalyrus
        pirate -5
        undo | annuler
        fight all,4x pirate | combat tous,4x pirate
        pirate1-4 -1
        pirate1-2 leave | pirate1-2 quitte
        join pirate1-2 | renfort pirate1-2
        join 2x pirate | renfort 2x pirate
        end | fin
        fight all,3x pirate | combat tous,3x pirate
        pirates > thorveld,dalyrus = 3 4 / 20 / 15 6
        thorveld > pirates = 3 1 1
        undo | annuler
        thorveld > pirate1,pirate3 = 3 1 1
        undo | annuler
        thorveld > pirates sweep = 3 1 1 | thorveld > pirates balaie = 3 1 1
        undo | annuler
        thorveld wait | thorveld attend
        end | fin
        fight boarding | combat boarding
        thorveld wait capitaine | thorveld attend capitaine
        end | fin
        fight thorveld,pirate | combat thorveld,pirate
        thorveld > pirate = 3 1 1
        undo | annuler
        thorveld > pirate parry = 9 1 | thorveld > pirate parade = 9 1
        thorveld > pirate dodge = 9 1 | thorveld > pirate esquive = 9 1
        thorveld > pirate with dagger = 3 2 | thorveld > pirate avec dague = 3 2
        pirate brief | pirate bref
        pirate brief | pirate bref
        thorveld > pirate parry overrule = 9 1 | thorveld > pirate parade outre = 9 1
        thorveld > pirate ko = 3 6 6 | thorveld > pirate assomme = 3 6 6
    """,
}


def lines_of(system, language):
    forms = (line.split("|") for line in LINES[system].strip().splitlines())
    return [each[-1 if language == "fr" else 0].strip() for each in forms]


def sevens(sides):
    """Stands in for `secrets.randbelow`. The order in which dice are thrown then makes no difference."""
    return min(7, sides) - 1
