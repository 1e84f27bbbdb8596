from django.urls import path

from campaign.home import views

at_root = [
    path("preferences/", views.keep, name="keep_preferences"),
    path("", views.home, name="home"),
    path("backups/newest/", views.newest_backup, name="newest_backup"),
    path("campaigns/new/", views.new_campaign, name="new_campaign"),
]
