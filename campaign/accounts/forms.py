from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from campaign.accounts import services


class OwnUsername(forms.ModelForm[User]):
    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if problem := services.username_clash(username, self.instance):
            raise forms.ValidationError(problem)
        return username


class AccountForm(OwnUsername, UserCreationForm[User]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Letters and digits, with no spaces.")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""


class NewPasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _("At least 8 characters.")
        self.fields["new_password2"].help_text = ""
