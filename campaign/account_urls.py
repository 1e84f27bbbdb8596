from django.contrib.auth.views import LogoutView
from django.urls import path

from campaign.views import accounts

urlpatterns = [
    path("accounts/login/", accounts.Login.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/welcome/<slug:token>/", accounts.welcome, name="welcome"),
    path("healthz", accounts.healthz, name="healthz"),
]
