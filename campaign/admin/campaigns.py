from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext

from campaign.admin.forms import PlainFormSet, RowForm
from campaign.admin.pages import JournalledPage
from campaign.models import Campaign, Member
from campaign.sheets.new_campaign import found_campaign


class Members(PlainFormSet):
    def clean(self) -> None:
        super().clean()
        kept = (form.cleaned_data for form in self.forms if not form.cleaned_data.get("DELETE"))
        if not any(self.errors) and not any(member.get("role") == Member.Role.OWNER for member in kept):
            raise ValidationError(gettext("A campaign needs an owner."))


class MemberInline(admin.TabularInline[Member, Campaign]):
    model = Member
    form = RowForm
    formset = Members
    fields = ("user", "role")
    extra = 0


@admin.register(Campaign)
class CampaignPage(JournalledPage):
    fixed_fields = ("system",)
    inlines = (MemberInline,)

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            obj.save()
            return
        assert isinstance(request.user, User)
        obj.pk = found_campaign(request.user, obj.name, obj.system).pk
        obj.refresh_from_db()
