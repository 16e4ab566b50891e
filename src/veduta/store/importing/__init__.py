"""Bringing a catalogue's rows to the library's photos and entities."""

from veduta.readers.catalogues import read_catalogue
from veduta.store.importing.applying import apply_rows
from veduta.store.importing.importer import import_catalogue, link_waiting_rows
from veduta.store.importing.report import CatalogueReport

__all__ = [
    "CatalogueReport",
    "apply_rows",
    "import_catalogue",
    "link_waiting_rows",
    "read_catalogue",
]
