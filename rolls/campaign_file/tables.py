"""A campaign's table, which is all of it but its journal and its pictures, from the database to a file and back."""

from collections import defaultdict
from typing import Any

from django.db import IntegrityError

from campaign.batches import batches
from campaign.models import Campaign
from campaign.models.declarations import Model, rows_of
from campaign.refusal import Refusal
from campaign.stored import Json
from rolls.campaign_file.coherence import Places
from rolls.campaign_file.faults import OTHER, FileFault, Place
from rolls.campaign_file.layout import FORMAT, FORMATS, FileRow, RowFormat
from rolls.campaign_file.steps import Steps, brief_write

_BATCH = 100


def table_of(campaign: Campaign) -> tuple[Json, Places]:
    """It takes one query for each model, and builds no instance."""
    table: Json = {"paravent": "campaign", "format": FORMAT}
    root = FORMATS[Campaign]
    table |= root.written(rows_of(Campaign, campaign).values_list(*root.columns).get())
    table |= {name: [] for name in root.declared.always if name not in table}
    places: Places = {(Campaign, campaign.pk): ()}
    written: dict[Place, Any] = {(): table}
    for model, row_format in FORMATS.items():
        if not row_format.parent:
            continue
        name, usual = row_format.declared.name, row_format.declared.usual
        stored = rows_of(model, campaign).order_by(*(model._meta.ordering or ()), "pk")
        rows = list(stored.values_list("pk", row_format.owner, *row_format.columns))
        if usual and not rows:
            stand_in = usual(campaign)
            rows = [(None, campaign.pk, *(getattr(stand_in, column, None) for column in row_format.columns))]
        for pk, owner_pk, *values in rows:
            row, place = row_format.written(values), places[row_format.parent, owner_pk]
            if row_format.is_single:
                written[place][name], place = row, (*place, name)
            else:
                (siblings := written[place].setdefault(name, [])).append(row)
                place = (*place, name, len(siblings) - 1)
            places[model, pk], written[place] = place, row
    return table, places


class TableImport:
    """It saves the campaign's own row at once, under this key, and the others when asked."""

    def __init__(self, file: Json, key: str) -> None:
        self._file = file
        self.places: Places = {}
        self.pks_by_key: defaultdict[Model, dict[str, int]] = defaultdict(dict)
        self._pks_by_place: dict[Place, int] = {}
        # A link to a row that is saved later, such as one of the same model, is set at the end.
        self._late: defaultdict[tuple[Model, str], list[tuple[Any, str]]] = defaultdict(list)
        self.campaign: Campaign = self._save(FORMATS[Campaign], [FileRow((), file)], key=key)[0]

    def saving(self) -> Steps[None]:
        for row_format in FORMATS.values():
            for batch in batches(row_format.rows_in(self._file), _BATCH) if row_format.parent else ():
                self._save(row_format, batch)
                yield None
        for (model, name), late in self._late.items():
            for instance, key in late:
                setattr(instance, f"{name}_id", self.pks_by_key[FORMATS[model].links[name]][key])
            for links in batches(late, _BATCH):
                with brief_write():
                    model._base_manager.bulk_update([instance for instance, _ in links], [name])
                yield None

    def _save(self, row_format: RowFormat, rows: list[FileRow], **more: Any) -> list[Any]:
        model, instances = row_format.model, []
        columns = {field.name for field in model._meta.fields}
        for row in rows:
            values = row_format.stored(row) | more
            if row_format.owner:
                values[f"{row_format.owner}_id"] = self._pks_by_place[row.owner]
            if "campaign" in columns:
                values["campaign_id"] = self._pks_by_place[()]
            if "order" in columns:
                values["order"] = int(row.place[-1]) + 1
            keys = {name: key for name in row_format.links if (key := row.members.get(name))}
            links = {f"{name}_id": self.pks_by_key[row_format.links[name]].get(key) for name, key in keys.items()}
            instances.append(model(**values, **links))
            for name, key in keys.items():
                if links[f"{name}_id"] is None:
                    self._late[model, name].append((instances[-1], key))
        try:
            with brief_write():
                model._base_manager.bulk_create(instances)
        except IntegrityError:
            raise FileFault(Refusal(OTHER), *rows[0].place[:-1]) from None
        for row, instance in zip(rows, instances, strict=True):
            self.places[model, instance.pk], self._pks_by_place[row.place] = row.place, instance.pk
            if "key" in row.members:
                self.pks_by_key[model][row.key] = instance.pk
        return instances
