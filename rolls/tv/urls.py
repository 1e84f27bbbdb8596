from django.forms import SlugField
from django.urls import path

from rolls.play.calls import gm_service
from rolls.play.forms import key_field
from rolls.tv import services, views

in_campaign = [
    path("tv/", views.choose, name="choose_for_tv"),
    path("tv/show/", gm_service(services.show, kind=key_field(), subject=SlugField()), name="show_on_tv"),
    path("tv/off/", gm_service(services.dismiss), name="tv_off"),
]
