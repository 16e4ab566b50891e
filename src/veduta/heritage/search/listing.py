"""Listing photos."""

from veduta.heritage.search import Filters
from veduta.heritage.search.filters import condition_of
from veduta.store.database import Store
from veduta.store.photos import Photo, select_photos


def list_photos(store: Store, filters: Filters | None, limit: int | None, offset: int) -> list[Photo]:
    where = condition_of(store, filters)
    values = (*where.values, -1 if limit is None else limit, offset)
    return select_photos(store, f"WHERE {where.sql} ORDER BY number LIMIT ? OFFSET ?", values)


def count_photos(store: Store, filters: Filters | None) -> int:
    where = condition_of(store, filters)
    return int(store.db.execute(f"SELECT count(*) FROM photos WHERE {where.sql}", where.values).fetchone()[0])
