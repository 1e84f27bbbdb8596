"""Pictures never change: the page of a scene, a clue or a character takes a new one."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.admin.pages import ReadOnlyPage
from campaign.models import Campaign, Picture
from campaign.pictures.views import receive, serve, takes_picture


@admin.register(Picture)
class PicturePage(ReadOnlyPage):
    list_display = ("__str__", "thumbnail", "campaign", "sent")
    list_filter = ("campaign",)
    ordering = ("-pk",)
    fields = ("thumbnail", "campaign", "width", "height", "sent")

    @admin.display(description=_("Preview"))
    def thumbnail(self, picture: Picture) -> SafeString:
        address = reverse("admin:picture", args=[picture.key])
        return format_html(
            '<a href="{0}"><img class="thumbnail" src="{0}" alt="{1}" loading="lazy"></a>', address, picture
        )

    def get_urls(self) -> list[URLPattern]:
        """It has addresses of its own, since a superuser is not a GM of every campaign."""
        guarded = self.admin_site.admin_view
        return [
            path("content/<slug:key>/", guarded(_picture, cacheable=True), name="picture"),
            path("upload/<slug:campaign_key>/", guarded(_upload), name="upload_picture"),
            *super().get_urls(),
        ]


def _picture(request: HttpRequest, key: str) -> HttpResponseBase:
    return serve(request, Picture.objects.filter(key=key).first())


@takes_picture
def _upload(request: HttpRequest, campaign_key: str) -> HttpResponseBase:
    return receive(request, get_object_or_404(Campaign, key=campaign_key))
