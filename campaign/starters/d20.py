from campaign.starters.starter import Starter, Traits, Weapon

D20 = Starter(
    traits=(
        Traits("attribute", "way", "Puissance/Power, Habileté/Finesse", minimum=1, maximum=10),
        Traits("attribute", "field", "Physique, Mental, Social", minimum=1, maximum=10),
        Traits(
            "skill",
            "",
            "Arc/Bow, Bagarre/Brawl, Discrétion/Stealth, Éloquence/Eloquence, Épée/Sword, Escalade/Climbing, "
            "Esquive/Dodge, Hache/Axe, Légendes/Lore, Navigation/Sailing, Soins/Healing, Vigilance/Alertness",
        ),
        Traits("gauge", "", "Expérience/Experience", maximum=99, start=99),
    ),
    weapons=(
        Weapon("Mains nues/Bare hands", "1D6-2", "brawl"),
        Weapon("Dague/Dagger", "1D6", "sword"),
        Weapon("Sabre d'abordage/Cutlass", "1D6+1", "sword"),
        Weapon("Épée longue/Long sword", "2D6-1", "sword"),
        Weapon("Hache de guerre/Battle axe", "2D6", "axe"),
        Weapon("Arc court/Short bow", "1D6+1", "bow", unparriable=True),
    ),
    armour={"Gambison/Gambeson": 1, "Cuir clouté/Studded leather": 2, "Cotte de mailles/Chain mail": 4},
    vitality=12,
    initiative=("finesse", "physique"),
    attack=("finesse", "physique"),
    dodge=("finesse", "physique", "dodge"),
    action=("way", "field"),
)
