import re

from django.template import Origin
from django.template.loaders import filesystem


class Loader(filesystem.Loader):
    """Our pages lose their indentation and blank lines, which every phone would otherwise download."""

    def get_contents(self, origin: Origin) -> str:
        text: str = super().get_contents(origin)
        return re.sub(r"\n[ \n]+", "\n", text) if origin.name.endswith(".html") else text
