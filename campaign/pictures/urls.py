from django.urls import path

from campaign.pictures import views
from campaign.pictures.encoding import face_in, for_phone

at_root = [
    path("pictures/<slug:key>/", views.picture, name="picture"),
    path("pictures/<slug:key>/face/", views.smaller, {"shrink": face_in}, name="face"),
    path("pictures/<slug:key>/phone/", views.smaller, {"shrink": for_phone}, name="phone_picture"),
]

in_campaign = [
    path("pictures/", views.upload, name="upload_picture"),
]
