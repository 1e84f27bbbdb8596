from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Room
from campaign.models.declarations import field_of
from campaign.web.editor import Editor
from campaign.web.fields import form_field


class RoomForm(Editor):
    name = form_field(Room, "name", help_text=_("Players read it once the room is revealed."))
    outline = form_field(Room, "outline", validators=field_of(Room, "outline").validators)

    def __init__(self, room: Room, data: QueryDict | None = None) -> None:
        self.campaign = room.campaign
        super().__init__(room, data)
        self.initial.update(scene=room.scene, about=room.about)
        self.fields["name"].widget.attrs["autofocus"] = True

    def more_fields(self) -> dict[str, forms.Field]:
        choice = partial(forms.ModelChoiceField, to_field_name="key", required=False)
        return {
            "scene": choice(self.campaign.scenes, label=_("Scene that reveals it when played")),
            "about": choice(self.campaign.pages.order_by("title"), label=_("Page that describes it")),
        }

    @property
    def links(self) -> list[tuple[forms.BoundField, Any]]:
        """Return each of those fields with the keys and titles to choose from."""
        fields: Any = self.fields
        return [(self[name], fields[name].queryset.values_list("key", "title")) for name in ("scene", "about")]
