"""What a spreadsheet says: its columns' roles, and a record for each row."""

from veduta.readers.catalogues.reading import (
    Catalogue,
    Inspection,
    inspect_catalogue,
    read_catalogue,
    read_entities,
)

__all__ = ["Catalogue", "Inspection", "inspect_catalogue", "read_catalogue", "read_entities"]
