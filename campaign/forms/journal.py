from django import forms


class RevealForm(forms.Form):
    to = forms.SlugField()
