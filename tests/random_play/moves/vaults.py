"""Notes that come in from a vault."""

from tests.random_play.cast import HUSH
from tests.random_play.run import EVERY_SEAT
from tests.rolls.vault.vaults import import_vault


def import_notes(run):
    npc, trait = run.fresh("Gnome"), run.trait("attribute").name_en
    vault = {
        f"NPCs/{npc}.md": f"{trait} 3\n\n%%{HUSH}%%",
        f"Scenes/{run.fresh('Loft')}.md": f"---\nnpcs: [{npc}]\n---\n{HUSH}\n\n> [!clue] Dust ({trait})\n> Grey.",
        f"Places/{run.fresh('Mill')}.md": f"[[{npc}]] lives here.",
    }
    return run.calls(import_vault, vault, unseen_by=EVERY_SEAT)
