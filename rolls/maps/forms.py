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
        scenes, pages = self.campaign.scenes.only("key", "title"), self.campaign.pages.only("key", "title")
        return {
            "scene": forms.ModelChoiceField(
                scenes, to_field_name="key", required=False, label=_("Scene that reveals it when played")
            ),
            "about": forms.ModelChoiceField(
                pages.order_by("title"), to_field_name="key", required=False, label=_("Page that describes it")
            ),
        }
