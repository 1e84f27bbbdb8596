from django import template
from django.contrib.staticfiles.storage import staticfiles_storage
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from campaign.hosting.bundles import BUNDLES, bundle_path

register = template.Library()
_TAGS = {"css": '<link rel="stylesheet" href="{}">', "js": '<script defer src="{}"></script>'}


@register.simple_tag
def bundle(name: str) -> SafeString:
    """Its parts stand in for it until the static files are collected."""
    tags = SafeString()
    for kind, tag in _TAGS.items():
        path = bundle_path(name, kind)
        files = [path] if path in getattr(staticfiles_storage, "hashed_files", ()) else BUNDLES[path]
        tags += format_html_join("", tag, ([static(file)] for file in files))
    return tags
