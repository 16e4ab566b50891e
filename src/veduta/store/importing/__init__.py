"""Bringing a catalogue's rows to the library's photos and entities."""

from veduta.store.importing.applying import apply_rows
from veduta.store.importing.importer import import_catalogue, import_catalogues
from veduta.store.importing.reading import against_files, read_for_library
from veduta.store.importing.report import CatalogueReport
from veduta.store.importing.waiting import announce_closed_rows, drop_announced, link_waiting_rows

__all__ = [
    "CatalogueReport",
    "against_files",
    "announce_closed_rows",
    "apply_rows",
    "drop_announced",
    "import_catalogue",
    "import_catalogues",
    "link_waiting_rows",
    "read_for_library",
]
