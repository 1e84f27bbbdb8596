"""Vaults to import, as texts by path."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from rolls.campaign_file.steps import finish
from rolls.vault.exports import exporting
from rolls.vault.files import File
from rolls.vault.services import importing
from tests.pictures import png
from tests.tables import by_gm

MURDER = {
    "Scènes/Le quai.md": """---
order: 1
npcs: ["[[Roche]]"]
picture: "[[quai.png]]"
---
> [!read-aloud]
> La Saône rend un corps.

[[Commissaire Roche|Le commissaire]] garde le [[quai saint-vincent]].

> [!clue] Soie rouge (Perception + Investigation, 1)
> Un fil, sous un ongle.

> [!clue] Poumons secs (Intelligence + Médecine @7, 3)
> Il ne s'est pas noyé. %%Tué à la librairie.%%
""",
    "Scènes/La librairie.md": "---\norder: 2\n---\n[[Odile]] dort.\n\n> [!clue] Le registre (déchiré)\n> Soie.",
    "PNJ/Commissaire Roche.md": """---
aliases: [Roche]
---
Force 3, Astuce 3, Intimidation 2

Il doit de **l'argent** à tout le monde.

\x1b[32m## Notes du Conteur\x1b[0m
[[La Navette]] paie ses dettes.
""",
    "Lieux/Quai Saint-Vincent.md": "\ufeffPéniches. ![](../img/plan%201.png)\n\n> [!secret]- Cave\n> Un passage.",
    "La Navette.md": "---\ntype: group\n---\nUne amicale. <!-- Ils tissent des destins. -->",
    "La Navette a tué.md": "---\ntype: conclusion\nneeds: 2\n---\n- [[Soie rouge]]\n- [[Le quai#Poumons secs]]",
    "Idées.md": "---\ncreated: {{date}} {{time}}\n---\nPenser aux lumignons.",
    "Templates/PNJ.md": "# {{title}}",
    ".trash/Vieux.md": "Jeté.",
    "img/quai.png": png("blue"),
    "img/plan 1.png": png("green"),
}
NOTES = {path: text for path, text in MURDER.items() if not path.startswith(("Templates", "."))}


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def files_of(vault):
    contents = {path: _bytes(content) for path, content in vault.items()}
    return {path: File(len(data), lambda data=data: BytesIO(data)) for path, data in contents.items()}


def zipped(vault):
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, content in vault.items():
            archive.writestr(path, content)
    return output.getvalue()


def written(vault, folder):
    for path, content in vault.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(_bytes(content))
    return folder


def import_vault(author, vault, choices=None, **options):
    return finish(importing(author, files_of(vault), choices, **options))


def bring(campaign, vault, choices=None, **options):
    """Return each file's state, by its path."""
    plan = import_vault(by_gm(campaign), vault, choices, **options)
    return {verdict.item.path: verdict.state for verdict in plan}


def exported(campaign):
    vault = {}
    finish(exporting(campaign, vault.__setitem__))
    return vault


def ratings_of(character):
    return dict(character.ratings.values_list("trait__key", "value"))
