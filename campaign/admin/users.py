from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from campaign.accounts.forms import OwnUsername
from campaign.models import Campaign, Member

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
