from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("campaign.urls")),
    path("", include("rolls.urls")),
    path("admin/", admin.site.urls),
]

handler500 = "campaign.views.outages.server_error"
