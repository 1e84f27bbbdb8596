from django.conf import settings
from django.db import models
from django.urls import reverse

from campaign.models.campaigns import Campaign
from campaign.models.declarations import Declaration
from campaign.models.keys import new_key
from campaign.models.seats import new_secret


class Invitation(models.Model):
    """This one-use link makes a co-GM or, with no campaign, just an account."""

    issuer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    key = models.SlugField(default=new_key, unique=True, editable=False)
    secret = models.CharField(max_length=40, default=new_secret, unique=True, editable=False)
    expires = models.DateTimeField()

    declared = Declaration(file=None, admin=None)

    class Meta:
        default_permissions = ()
        permissions = (("bring_newcomers", "Can invite co-GMs who have no account"),)

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.secret])

    @property
    def opens_account(self) -> bool:
        """It is asked when the link is used, so taking the permission back also covers the links already sent."""
        return self.issuer.has_perm("campaign.bring_newcomers")
