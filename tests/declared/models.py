"""Models that nothing in Paravent has heard of, with their declarations and no other code."""

from django.db import models
from django.utils import timezone

from campaign.models import Campaign, Character, Picture
from campaign.models.declarations import Contents, Declaration, InAdmin, InFile, InSearch
from campaign.models.journalled import Keyed
from campaign.stored import Key


class Tale(Keyed):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    title = models.CharField(max_length=50)
    text = models.TextField(max_length=200_000, blank=True)
    truth = models.TextField(max_length=200_000, blank=True)
    told = models.BooleanField(default=False)
    sequel = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    heroes = models.JSONField(default=list, blank=True)
    password = models.CharField(max_length=50, blank=True)

    declared = Declaration(
        file=InFile("tales", omit=("password",), holds={"heroes": Contents(list[Key], names={"*": Character})}),
        admin=InAdmin(("title", "campaign", "told")),
        search=InSearch(
            title="title",
            texts=("text",),
            gm_texts=("truth",),
            readable=lambda campaign, _character: Tale.objects.filter(campaign=campaign, told=True),
        ),
    )

    def __str__(self):
        return self.title

    def get_absolute_url(self):
        return f"/tales/{self.key}/"


class Verse(Keyed):
    tale = models.ForeignKey(Tale, models.CASCADE, related_name="verses")
    singer = models.ForeignKey(Character, models.CASCADE, related_name="+")
    words = models.CharField(max_length=50)

    declared = Declaration(owner="tale", file=InFile("verses"), admin=InAdmin(("singer", "words"), inside="tale"))

    def __str__(self):
        return self.words


class Rumour(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    heard = models.DateTimeField(default=timezone.now)

    declared = Declaration(file=InFile("rumours"), admin=None)

    def __str__(self):
        return str(self.heard)


class Letter(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    address = models.CharField(max_length=50)

    declared = Declaration(file=None, admin=None)

    def __str__(self):
        return self.address
