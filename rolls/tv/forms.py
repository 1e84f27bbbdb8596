from django import forms


class ShowForm(forms.Form):
    kind = forms.SlugField(required=False)
    subject = forms.SlugField()
