from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.explain import explain
from campaign.models import Campaign, Picture
from campaign.pictures.reading import MOST_BYTES, TOO_HEAVY
from campaign.refusal import Refusal


class PictureInput(forms.Widget):
    """The file is sent as soon as it is chosen. The form carries only its key, which a draft can keep."""

    class Media:
        css = {"all": ["css/pictures.css"]}
        js = [forms.Script("js/pictures.js", defer=True)]

    def __init__(self, campaign: Campaign, label: object, namespace: str) -> None:
        super().__init__()
        self.campaign, self.label, self.namespace = campaign, label, namespace

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        attrs = self.build_attrs(self.attrs, attrs)
        context = {
            "upload_url": reverse(f"{self.namespace}upload_picture", args=[self.campaign.key]),
            "address": reverse(f"{self.namespace}picture", args=["KEY"]),
            "label": self.label,
            "name": name,
            "key": value or "",
            "id": attrs.get("id", name),
            "described_by": attrs.get("aria-describedby", ""),
            "most_bytes": str(MOST_BYTES),
            "too_heavy": explain(Refusal(TOO_HEAVY, limit=limits.PICTURE_MB)),
        }
        return render_to_string("components/picture_input.html", context)


class PictureField(forms.ModelChoiceField[Picture]):
    """This field gives a picture of the campaign, or None. Its `initial` is a picture or a key.

    The page loads js/pictures.js and css/pictures.css. `namespace` is "admin:" for the admin site's own addresses.
    """

    default_error_messages = {"invalid_choice": _("This picture is no longer stored. Add it again, or remove it.")}

    def __init__(
        self, campaign: Campaign, *, label: Any = None, required: bool = False, namespace: str = "", **options: Any
    ) -> None:
        label = label or _("Picture")
        widget = PictureInput(campaign, label, namespace)
        super().__init__(
            campaign.pictures.all(), to_field_name="key", label=label, required=required, widget=widget, **options
        )
