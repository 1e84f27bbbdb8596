from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from campaign.accounts.forms import OwnUsername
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


admin.site.unregister(User)


class NewUserForm(OwnUsername, AdminUserCreationForm[User]):
    pass


class UserForm(OwnUsername, UserChangeForm[User]):
    pass


@admin.register(User)
class UserPage(UserAdmin[User]):
    add_form, form = NewUserForm, UserForm

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The admin asks this before it deletes one account or several, and deletes none if anything is protected."""
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        owners = Member.objects.filter(role=Member.Role.OWNER)
        theirs = Campaign.objects.filter(members__user__in=objs).distinct()
        orphans = theirs.exclude(pk__in=owners.exclude(user__in=objs).values("campaign"))
        message = gettext("“%(name)s” would be left with no owner. Give that campaign another one first.")
        links = [
            format_html(
                '<a href="{}">{}</a>',
                reverse("admin:campaign_campaign_change", args=[campaign.pk]),
                message % {"name": campaign.name},
            )
            for campaign in orphans
        ]
        return deleted, counts, permissions, [*protected, *links]
