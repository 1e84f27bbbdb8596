from django.contrib.auth.views import LogoutView
from django.urls import path

from campaign.accounts import views

at_root = [
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/login/", views.Login.as_view(), name="login"),
    path("accounts/welcome/<slug:token>/", views.welcome, name="welcome"),
    path("accounts/password/", views.ChangePassword.as_view(), name="change_password"),
    path("accounts/invitation/<slug:token>/", views.follow, name="invitation"),
    path("accounts/", views.of_server, name="server_gms"),
    path("healthz", views.healthz, name="healthz"),
]

in_campaign = [
    path("gms/", views.of_campaign, name="campaign_gms"),
]
