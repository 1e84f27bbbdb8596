"""What the browser sends waits as one zip among the jobs' files, from the preview to the import."""

import json
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Annotated, Any
from zipfile import ZipFile

from pydantic import Field, NonNegativeInt

from campaign import limits
from campaign.models import Campaign
from campaign.models.keys import new_key
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import from_json
from rolls.campaign_file import job_files
from rolls.vault.files import TOO_LARGE, TOO_MANY, inner_path

_Listing = list[tuple[Annotated[str, Field(max_length=1000)], NonNegativeInt]]


def place_of(campaign: Campaign, name: str) -> Path:
    return job_files.folder() / f"{sha256(ascii((campaign.key, name)).encode()).hexdigest()[:32]}.zip"


def keep(campaign: Campaign, uploads: list[Any], listing: str) -> str:
    """Return the name to find it by.

    A form can send neither a folder's paths nor thousands of files, so vault.js joins them into one upload, and gives
    their paths and sizes in `listing`.
    """
    if not uploads:
        raise Refusal(gettext_noop("Choose a folder, a zip or some notes."))
    if sum(upload.size for upload in uploads) > limits.VAULT_MB * limits.MEGABYTE:
        raise Refusal(TOO_LARGE, limit=limits.VAULT_MB)
    job_files.tidy()
    name, first = new_key(), uploads[0]
    if not listing and len(uploads) == 1 and first.name.lower().endswith(".zip"):
        with place_of(campaign, name).open("xb") as kept:
            copyfileobj(first, kept)
        return name
    parts = {inner_path(part[0]): part[1:] for part in _parts(uploads, listing)}
    with ZipFile(place_of(campaign, name), "x") as archive:
        for path, (source, start, size) in parts.items():
            source.seek(start)
            with archive.open(path or "_", "w") as member:
                for done in range(0, size, limits.MEGABYTE):
                    member.write(source.read(min(limits.MEGABYTE, size - done)))
    return name


def _parts(uploads: list[Any], listing: str) -> Iterator[tuple[str, IO[bytes], int, int]]:
    """Yield each file's path, the upload that holds it, where it starts there, and its size."""
    if not listing:
        yield from ((upload.name, upload, 0, upload.size) for upload in uploads)
        return
    try:
        listed = from_json(_Listing, json.loads(listing))
    except (ValueError, RecursionError):
        listed = None
    if listed is None or sum(size for _, size in listed) != uploads[0].size:
        raise Refusal(gettext_noop("These files did not arrive whole. Choose them again."))
    if len(listed) > limits.VAULT_FILES:
        raise Refusal(TOO_MANY, limit=limits.VAULT_FILES)
    start = 0
    for path, size in listed:
        yield path, uploads[0], start, size
        start += size
