from functools import partial
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.models import Room
from campaign.models.declarations import field_of
from campaign.web.editor import Editor
from campaign.web.fields import form_field


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for 5,000 pages."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        rows = ((key, " selected" if str(key) in chosen else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


class RoomForm(Editor):
    name = form_field(Room, "name", help_text=_("Players read it once the room is revealed."))
    outline = form_field(Room, "outline", validators=field_of(Room, "outline").validators)

    def __init__(self, room: Room, data: QueryDict | None = None) -> None:
        self.campaign = room.campaign
        super().__init__(room, data)
        self.initial.update(scene=room.scene, about=room.about)
        self.fields["name"].widget.attrs["autofocus"] = True

    def more_fields(self) -> dict[str, forms.Field]:
        # Without its campaign, each row would ask for it in a query of its own.
        scenes, pages = (rows.only("campaign", "key", "title") for rows in (self.campaign.scenes, self.campaign.pages))
        choice = partial(forms.ModelChoiceField, to_field_name="key", widget=LongSelect, required=False)
        return {
            "scene": choice(scenes, label=_("Scene that reveals it when played")),
            "about": choice(pages.order_by("title"), label=_("Page that describes it")),
        }
