from django.urls import path

from campaign.pictures import views

at_root = [
    path("pictures/<slug:key>/", views.picture, name="picture"),
    path("pictures/<slug:key>/face/", views.face, name="face"),
]

in_campaign = [
    path("pictures/", views.upload, name="upload_picture"),
]
