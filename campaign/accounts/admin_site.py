"""This is apart from `campaign.admin`, because Django builds the site before anything can register with it."""

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _


class Site(admin.AdminSite):
    site_header = site_title = "Paravent"
    index_title = _("Administration")

    def has_permission(self, request: HttpRequest) -> bool:
        """It shows every campaign's secrets, so being staff is not enough."""
        return request.user.is_active and request.user.is_superuser


class Config(AdminConfig):
    default_site = "campaign.accounts.admin_site.Site"
