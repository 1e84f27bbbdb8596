from django.contrib.auth.views import LogoutView
from django.urls import path

from campaign.views import accounts, gms, invitations

urlpatterns = [
    path("accounts/login/", accounts.Login.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/welcome/<slug:token>/", accounts.welcome, name="welcome"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="change_password"),
    path("accounts/invitation/<slug:token>/", invitations.follow, name="invitation"),
    path("accounts/", gms.of_server, name="server_gms"),
    path("campaigns/<slug:campaign_key>/gms/", gms.of_campaign, name="campaign_gms"),
    path("healthz", accounts.healthz, name="healthz"),
]
