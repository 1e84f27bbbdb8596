"""These rows may change only under the journal's eye."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, Protocol, Self, TypeVar

from django.apps import apps
from django.db import models

from campaign.models import direct
from campaign.models.keys import new_key

Values = dict[str, Any]
Row = TypeVar("Row", bound=models.Model)


class Witness(Protocol):
    def saw(self, row: "Journalled", before: Values | None, after: Values | None) -> None: ...


class OutsideJournal(RuntimeError):
    """Play changed without an entry, which is a programming error."""


_witness: ContextVar[Witness | None] = ContextVar("witness")


@contextmanager
def witnessed_by(witness: Witness | None) -> Iterator[None]:
    previous = _witness.set(witness)
    try:
        yield
    finally:
        _witness.reset(previous)


def _current_witness(model: type[models.Model]) -> Witness | None:
    try:
        return _witness.get()
    except LookupError:
        raise OutsideJournal(f"{model.__name__} changes only inside journal.record().") from None


def _renew_stamps(rows: models.QuerySet[Any]) -> None:
    if rows.model.renews_stamp:
        campaigns = apps.get_model("campaign", "Campaign")._base_manager
        campaigns.filter(pk__in=rows.values("campaign")).update(stamp=new_key())


class JournalledQuerySet(models.QuerySet[Row]):
    def update(self, **values: Any) -> int:
        self._refuse_unseen_write()
        _renew_stamps(self)
        return super().update(**values)

    def delete(self) -> tuple[int, dict[str, int]]:
        self._refuse_unseen_write()
        _renew_stamps(self)
        return super().delete()

    def bulk_create(self, objs: Iterable[Row], *args: Any, **kwargs: Any) -> list[Row]:
        witness = _current_witness(self.model)
        rows = super().bulk_create(objs, *args, **kwargs)
        if rows:  # All are of one campaign, since one lock is held.
            _renew_stamps(self.model._base_manager.filter(pk=rows[0].pk))
        for row in rows:
            if witness and isinstance(row, Journalled):
                witness.saw(row, None, row.journalled_values())
        return rows

    def _refuse_unseen_write(self) -> None:
        if _current_witness(self.model):
            raise OutsideJournal("The journal cannot see a bulk write: save or delete each row.")


class JournalledManager(models.Manager[Row]):
    def get_queryset(self) -> JournalledQuerySet[Row]:
        return JournalledQuerySet(self.model, using=self._db)


class Journalled(models.Model):
    objects: ClassVar[JournalledManager[Self]] = JournalledManager()

    unjournalled_fields: ClassVar[tuple[str, ...]] = ()
    # If this is set, its rows are cached under their campaign's `stamp`, which each write renews.
    renews_stamp: ClassVar[bool] = False

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        witness = _current_witness(type(self))
        before = self._stored_values() if witness and not self._state.adding else None
        if before and self.unjournalled_fields and options.get("update_fields") is None:
            # Taking the lock has moved the campaign's revision on since this instance was loaded.
            options["update_fields"] = list(before)
        super().save(**options)
        self._renew_stamp()
        if not witness:
            return
        after = self.journalled_values()
        if before is None:
            witness.saw(self, None, after)
            return
        saved = options.get("update_fields")
        names = after if saved is None else [self._meta.get_field(name).attname for name in saved]  # type: ignore[union-attr]
        if changed := [name for name in names if name in after and before[name] != after[name]]:
            witness.saw(self, {name: before[name] for name in changed}, {name: after[name] for name in changed})

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        if witness := _current_witness(type(self)):
            self._release_dependents()
            witness.saw(self, self._stored_values(), None)
        self._renew_stamp()
        return super().delete(*args, **kwargs)

    @classmethod
    def save_all(cls, rows: Sequence[Self], names: Sequence[str]) -> None:
        """Save these plain fields of stored rows, in a few queries however many the rows are."""
        if len(rows) < 2:
            for row in rows:
                row.save(update_fields=names)
            return
        witness, changed = _current_witness(cls), set[str]()
        stored = {row.pk: row for row in direct.select(cls, id=[row.pk for row in rows])}
        for row in rows:
            before = {name: old for name in names if (old := getattr(stored[row.pk], name)) != getattr(row, name)}
            changed |= before.keys()
            if witness and before:
                witness.saw(row, before, {name: getattr(row, name) for name in before})
        if changed:
            with witnessed_by(None):
                cls.objects.bulk_update(rows, changed)

    @classmethod
    def delete_all(cls, rows: Sequence[Self]) -> None:
        """Delete these rows in one query. Nothing may link to them."""
        assert not cls._meta.related_objects
        keys = [row.pk for row in rows]
        if witness := _current_witness(cls):
            for stored in direct.select(cls, id=keys):
                witness.saw(stored, stored.journalled_values(), None)
        if keys:
            with witnessed_by(None):
                cls.objects.filter(pk__in=keys).delete()

    @property
    def ref(self) -> str:
        """Return the journal's name for this row. A row that takes the place of a deleted one has the same."""
        raise NotImplementedError

    def refs_in(self, values: Values) -> Iterable[str]:
        """Return the rows that these values name by their key, where no link would tell the journal of them."""
        return ()

    def journalled_values(self) -> Values:
        return {
            field.attname: getattr(self, field.attname)
            for field in self._meta.concrete_fields
            if not field.primary_key and field.name not in self.unjournalled_fields
        }

    def _release_dependents(self) -> None:
        """Django's own cascade works in bulk, which the journal would not see."""
        for link in self._meta.get_fields(include_hidden=True):
            if isinstance(link, models.ManyToOneRel) and issubclass(link.field.model, Journalled):
                for row in link.field.model._base_manager.filter(**{link.field.name: self}):
                    if link.on_delete is models.SET_NULL:
                        setattr(row, link.field.name, None)
                        row.save()
                    else:
                        row.delete()

    def _stored_values(self) -> Values:
        # It is read again, since this instance may have been loaded before the campaign was locked.
        for stored in direct.select(type(self), id=self.pk):
            return stored.journalled_values()
        raise self.DoesNotExist

    def _renew_stamp(self) -> None:
        if self.renews_stamp:
            _renew_stamps(type(self)._base_manager.filter(pk=self.pk))


class Keyed(Journalled):
    """URLs, facts, fights and exports name a row by its key, so an imported campaign needs no remapping."""

    key = models.SlugField(max_length=60, default=new_key, editable=False, db_index=False)

    class Meta:
        abstract = True

    @property
    def ref(self) -> str:
        return f"{self._meta.model_name}:{self.key}"
