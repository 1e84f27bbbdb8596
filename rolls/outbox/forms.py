from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.explain import explain
from campaign.models import Campaign
from campaign.refusal import Refusal
from rolls.models.outbox import Contact, Webhook
from rolls.outbox.services import set_webhook, webhook_of
from rolls.outbox.webhooks import check_address


class WebhookForm(forms.Form):
    """It is a part of the settings page, which never shows the address again."""

    webhook = forms.CharField(
        label=_("Webhook address"),
        help_text=_("In the channel’s settings: Integrations, then Webhooks. It gets only what the TV may know."),
        required=False,
        max_length=254,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false", "inputmode": "url"}),
    )

    def __init__(self, campaign: Campaign, data: QueryDict | None) -> None:
        super().__init__(data)
        self.campaign, self.hook = campaign, webhook_of(campaign)
        self.usual = self.hook.sends if self.hook else Webhook.Sends.ENTRIES
        forget = [("nothing", _("Nothing: forget this webhook"))] if self.hook else []
        self.fields["webhook_sends"] = forms.ChoiceField(
            label=_("What goes there"),
            choices=[*Webhook.Sends.choices, *forget],
            initial=self.usual,
            required=False,
            # A page that was opened earlier must not put back its old choice.
            show_hidden_initial=True,
        )
        hint = _("Saved. Paste another to replace it.") if self.hook else "https://…"
        self.fields["webhook"].widget.attrs["placeholder"] = hint

    def clean_webhook(self) -> str:
        address: str = self.cleaned_data["webhook"]
        try:
            if address:
                check_address(address)
        except Refusal as refusal:
            raise forms.ValidationError(explain(refusal)) from None
        return address

    def save(self) -> None:
        address = self.cleaned_data["webhook"]
        sends = self.cleaned_data["webhook_sends"] if "webhook_sends" in self.changed_data else ""
        if address or sends:
            set_webhook(self.campaign, address, sends or self.usual)

    @property
    def failing_mail(self) -> list[Contact]:
        contacts = Contact.objects.filter(Contact.CURRENT, campaign=self.campaign, failures__gt=0)
        return [contact for contact in contacts if contact.is_failing]


class ContactForm(forms.Form):
    """It has only the fields that can be of use."""

    email = forms.EmailField(
        label=_("Email address"),
        help_text=_("A message when you are awaited or written to, one an hour at most. Leave it empty for none."),
        required=False,
        max_length=254,
    )
    discord_id = forms.CharField(
        label=_("Discord id"),
        help_text=_("To be pinged on your turn. Turn on Discord’s Developer Mode, then use “Copy User ID”."),
        required=False,
        validators=[RegexValidator(r"\A[0-9]{17,20}\Z", _("An id is a number of 17 to 20 digits, not a name."))],
        widget=forms.TextInput({"inputmode": "numeric"}),
    )

    def __init__(self, contact: Contact, data: QueryDict | None) -> None:
        super().__init__(data, initial={"email": contact.address, "discord_id": contact.discord_id})
        if not settings.SENDS_MAIL:
            del self.fields["email"]
        if not webhook_of(contact.campaign):
            del self.fields["discord_id"]
