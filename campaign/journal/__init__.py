"""Every change in play is made inside `record`, and can be taken back with `undo`."""

from campaign.journal.recorder import AlreadyDone, Author, Recording, locked, record, unrecorded

__all__ = ["AlreadyDone", "Author", "Recording", "locked", "record", "unrecorded"]
