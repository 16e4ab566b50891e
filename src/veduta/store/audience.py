"""Queries over the photos that one audience may see. The public's are asked by the gate."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from veduta.store.database import Store
from veduta.store.photos import Photo, select_photos

_AMONG = "id IN (SELECT value FROM json_each(?))"
_PRIVATE_ENTITIES = "SELECT id FROM entities WHERE private_reason NOT NULL"


class DateGroup(NamedTuple):
    """Photos with one date."""

    ids: list[str]
    earliest: str | None
    latest: str | None
    approximate: bool


class Cluster(NamedTuple):
    """Photos in one cell of a grid, and their mean position."""

    first_id: str
    photos: int
    latitude: float
    longitude: float


class VisiblePhotos:
    def __init__(self, store: Store, *, private: bool, camera_positions: bool) -> None:
        self._store = store
        self._shown = "1" if private else "NOT private"
        self._position_shown = "1" if camera_positions else "position_source != 'file'"
        self._entity_shown = "1" if private else f"entity_id NOT IN ({_PRIVATE_ENTITIES})"
        self._links = (
            f"photo_entities JOIN photos ON id = photo_id WHERE {self._shown} AND {self._entity_shown}"
        )

    def records(self, ids: Iterable[str] | None = None) -> list[Photo]:
        """All, as added; or those of `ids`, in that order. Each has every field, public or not."""
        if ids is None:
            return select_photos(self._store, f"WHERE {self._shown} ORDER BY number")
        wanted = list(ids)
        photos = select_photos(self._store, f"WHERE {self._shown} AND {_AMONG}", [json.dumps(wanted)])
        found = {photo.id: photo for photo in photos}
        return [found[each] for each in wanted if each in found]

    def counts(self) -> tuple[int, int]:
        """How many photos are visible, and how many are not."""
        query = f"SELECT count(*) FILTER (WHERE {self._shown}), count(*) FROM photos"
        visible, total = self._store.db.execute(query).fetchone()
        return visible, total - visible

    def private_reasons(self) -> list[str]:
        """Why each photo that is not visible is private."""
        reason = "coalesce(private_reason, 'It was marked so')"
        return self._column(f"SELECT {reason} FROM photos WHERE NOT ({self._shown})")

    def extra_columns(self) -> list[tuple[str, str | None]]:
        """The headers of their cells that fill no field, each with any cells as short as `n.d.`."""
        short = "CASE WHEN length(value) < 16 AND value NOT GLOB '*[0-9]*' THEN value END"
        query = f"SELECT DISTINCT key, {short} FROM photos, json_each(extra) WHERE {self._shown}"
        return [tuple(row) for row in self._store.db.execute(query)]

    def hides_entities(self) -> bool:
        query = f"SELECT id AS entity_id FROM entities WHERE NOT ({self._entity_shown}) LIMIT 1"
        return bool(self._column(query))

    def private_entity_names(self) -> dict[str, set[str]]:
        """By photo, the names of what it shows that this audience may not see."""
        names = defaultdict(set)
        for photo_id, name in self._store.db.execute(
            "SELECT photo_id, name FROM entities JOIN photo_entities ON entity_id = id "
            f"WHERE private_reason NOT NULL AND NOT ({self._entity_shown})"
        ):
            names[photo_id].add(name)
        return dict(names)

    def ids_showing(self, entity_id: int) -> list[str]:
        """As added."""
        return self._column(f"SELECT id FROM {self._links} AND entity_id = ? ORDER BY number", entity_id)

    def sample_showing(self, entity_id: int, most: int) -> list[str]:
        """A fair sample of an entity's photos, since ids come from checksums."""
        query = f"SELECT id FROM {self._links} AND entity_id = ? ORDER BY photo_id LIMIT ?"
        return self._column(query, entity_id, most)

    def ids_by_entity(self) -> dict[int, list[str]]:
        """Each photographed entity's photos, as added."""
        ids = defaultdict(list)
        query = f"SELECT entity_id, id FROM {self._links} ORDER BY number, entity_id"
        for entity_id, photo_id in self._store.db.execute(query):
            ids[entity_id].append(photo_id)
        return dict(ids)

    def by_date(self, ids: Sequence[str] | None = None) -> list[DateGroup]:
        """All or those of `ids`, from the undated to the latest."""
        among, values = ("1", []) if ids is None else (_AMONG, [json.dumps(ids)])
        rows = self._store.db.execute(
            "SELECT json_group_array(id), earliest, latest, approximate FROM photos "
            f"WHERE {self._shown} AND {among} "
            "GROUP BY coalesce(earliest, latest), latest, earliest, approximate "
            "ORDER BY coalesce(earliest, latest), latest",
            values,
        )
        return [DateGroup(json.loads(row[0]), row[1], row[2], bool(row[3])) for row in rows]

    def clusters(self, cells_per_degree: float, most: int) -> list[Cluster]:
        """Of the photos that have a position and show no entity that has one."""
        rows = self._store.db.execute(
            "SELECT min(id), count(*), avg(latitude), avg(longitude) FROM photos "
            f"WHERE latitude IS NOT NULL AND {self._shown} AND {self._position_shown} AND id NOT IN ("
            "SELECT photo_id FROM photo_entities JOIN entities ON id = entity_id WHERE latitude NOT NULL) "
            "GROUP BY round(latitude * ?1), round(longitude * ?1) LIMIT ?2",
            (cells_per_degree, most),
        )
        return [Cluster(*row) for row in rows]

    def _column(self, query: str, *values: object) -> list[str]:
        return [row[0] for row in self._store.db.execute(query, values)]
