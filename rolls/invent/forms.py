from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Character, Gear, Scene
from campaign.web.fields import form_field


class NpcForm(forms.Form):
    name = form_field(Character, "name")
    figure = forms.IntegerField(min_value=1, max_value=limits.RATING)
    vitality = forms.IntegerField(label=_("vitality"), required=False, min_value=1, max_value=limits.VITALITY)
    weapon = forms.CharField(label=_("Weapon"), required=False, max_length=limits.NAME)
    worth = forms.CharField(label=_("Damage dice"), required=False, max_length=limits.NAME)


class InventedSceneForm(forms.Form):
    title = form_field(Scene, "title")
    text = form_field(Scene, "players_text")


class ItemForm(forms.Form):
    who = forms.SlugField(label=_("Character"))
    kind = forms.ChoiceField(choices=Gear.Kind.choices)
    name = forms.CharField(label=_("Name"), max_length=limits.NAME)
    worth = forms.CharField(required=False, max_length=limits.NAME)


class NameForm(forms.Form):
    name = form_field(Character, "name")
