"""Style sheets and scripts that travel as one file once collected: together they compress a quarter better."""

_EVERY_PAGE = ("css/base.css", "js/forms.js", "js/morph.js", "js/requests.js", "js/controls.js")
_SEAT = (*_EVERY_PAGE, "css/journal.css", "css/seat.css", "js/live.js")
_CONTENTS = {
    "page": _EVERY_PAGE,
    "seat": _SEAT,
    "phone": (*_SEAT, "css/sheet.css", "css/player.css", "js/tabs.js", "js/player.js", "js/notes.js"),
}


def bundle_path(name: str, kind: str) -> str:
    return f"{kind}/{name}.bundle.{kind}"


# Each with its parts, in the order in which they apply.
BUNDLES = {
    bundle_path(name, kind): [part for part in parts if part.endswith(f".{kind}")]
    for name, parts in _CONTENTS.items()
    for kind in ("css", "js")
}
