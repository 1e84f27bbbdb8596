from django.contrib import admin
from django.urls import include, path

from campaign.views import pictures

urlpatterns = [
    path("", include("campaign.urls")),
    path("", include("rolls.urls")),
    path("pictures/<slug:key>/", pictures.picture, name="picture"),
    path("campaigns/<slug:campaign_key>/pictures/", pictures.upload, name="upload_picture"),
    path("admin/", admin.site.urls),
]

handler500 = "campaign.views.outages.server_error"
