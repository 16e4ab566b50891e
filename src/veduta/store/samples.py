"""Photos that the generator may learn from: never a private or a generated one."""

from veduta.store.database import Store


def colour_photo_ids(store: Store, limit: int) -> list[str]:
    """The first that were added."""
    query = "SELECT id FROM photos WHERE NOT (monochrome OR generated OR private) ORDER BY number LIMIT ?"
    return [row[0] for row in store.db.execute(query, (limit,))]


def tuning_photos(store: Store, limit: int) -> list[tuple[str, int | None, str | None]]:
    """Each with its entity's id and name. Colour photos of entities come first, from each entity in turn."""
    rows = store.db.execute(
        """
        SELECT photos.id, entity_id, name FROM photos
        LEFT JOIN (SELECT photo_id, MIN(entity_id) AS entity_id FROM photo_entities GROUP BY photo_id)
            ON photo_id = photos.id
        LEFT JOIN entities ON entities.id = entity_id
        WHERE NOT (private OR generated)
        ORDER BY monochrome, entity_id IS NULL, ROW_NUMBER() OVER (PARTITION BY entity_id ORDER BY photos.id)
        LIMIT ?
        """,
        (limit,),
    )
    return [tuple(row) for row in rows]
