from typing import Any

from django import forms


class ChangesForm(forms.Form):
    """Remembers what it showed, so that saving it does not take back what someone else changed meanwhile."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def keep_only(self, *names: str) -> None:
        self.fields = {name: self.fields[name] for name in names}

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}
