from django.urls import path

from campaign.search import views

in_campaign = [path("search/", views.search, name="search")]
at_seat = [path("search/", views.seat_search, name="seat_search")]
