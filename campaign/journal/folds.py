"""A run of bookkeeping entries is folded into one line of the journal."""

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from campaign.live.regions import Part
from campaign.models import Campaign
from campaign.models.facts import Group, kinds_in
from campaign.models.journal import EntryHead


def _folded() -> list[str]:
    """Who comes, goes or changes sides is part of the story."""
    return [kind for kind in kinds_in(Group.UPKEEP) if kind != "scene"]


def lines_of(rows: list[EntryHead], *, on_top: bool = True) -> list[list[EntryHead]]:
    """Each line is one entry or a run. The entry on top of the journal stays out, so that its Undo is at hand."""
    upkeep = _folded()
    lines: list[list[EntryHead]] = []
    for row in rows:
        if len(lines) > on_top and row.kind in upkeep and lines[-1][0].kind in upkeep:
            lines[-1].append(row)
        else:
            lines.append([row])
    return lines


def drawn(lines: list[list[EntryHead]], parts: list[Part], campaign: Campaign) -> list[Part]:
    """A run links to the journal for those of its entries that are not among `parts`."""
    html = dict(parts)
    return [
        _run(line, html, campaign) if len(line) > 1 else (line[0].key, html[line[0].key])
        for line in lines
        if len(line) > 1 or line[0].key in html
    ]


def _run(line: list[EntryHead], html: dict[str, str], campaign: Campaign) -> Part:
    # A run is named after its oldest entry, since it grows at the other end.
    key = f"run-{line[-1].key}"
    context = {
        "key": key,
        "campaign": campaign,
        "count": len(line),
        "only_sheets": all(row.kind == "sheet" for row in line),
        "entries": mark_safe("".join(html.get(row.key, "") for row in line)),  # noqa: S308
        "rest": next((row.key for row in line if row.key not in html), ""),
        "kinds": ",".join(_folded()),
    }
    return key, render_to_string("journal/run.html", context)
