"""What the cast's CSV leaves out and an undo must put back.

story.py runs this file against a release, so it imports nothing of Paravent.
"""

from django.apps import apps

# By model: the way to its campaign, then the fields to compare.
_FIELDS = {
    "campaign.Character": "campaign name picture__key",
    "campaign.Scene": "campaign title status gm_text players_text picture__key",
    "campaign.Role": "scene__campaign scene__title character__name",
    "campaign.Clue": "campaign title text needed scene__title picture__key",
    "campaign.Knowledge": "campaign clue__title knower__name",
    "campaign.SavedSpell": "character__campaign character__name name effect dice",
    "campaign.Line": "character__campaign character__name heading__name_en name number gm_only",
    "rolls.Task": "campaign name total progress rolls secret put_away",
}


def adventure_rows(campaign):
    found = {}
    for model, fields in _FIELDS.items():
        link, *compared = fields.split()
        rows = apps.get_model(model).objects.filter(**{link: campaign}).values_list(*compared)
        found[model] = sorted(map(list, rows), key=str)
    return found
