from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.explain import in_reader_language
from campaign.models.journalled import Keyed


def aliases_field() -> "models.TextField[str, str]":
    """Links find a row by these too. There is one on each line, and players never read them."""
    return models.TextField(_("other names"), max_length=limits.ALIASES, blank=True)


class Named(Keyed):
    """It has a name in both languages. A GM's own name is typed once and stands in both columns."""

    name_fr = models.CharField(_("French name"), max_length=limits.NAME)
    name_en = models.CharField(_("English name"), max_length=limits.NAME)
    retired = models.BooleanField(_("retired"), default=False)

    renews_stamp = True

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return in_reader_language(self.names)

    @property
    def names(self) -> dict[str, str]:
        return {"fr": self.name_fr, "en": self.name_en}
