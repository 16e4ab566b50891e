"""Spreadsheets as people save them, read into a header and rows of text."""

from veduta.readers.tables.cells import parse_coordinate, parse_position, plain_text
from veduta.readers.tables.grids import Grids, TableError, read_grids
from veduta.readers.tables.table import Row, Table, read_table

__all__ = [
    "Grids",
    "Row",
    "Table",
    "TableError",
    "parse_coordinate",
    "parse_position",
    "plain_text",
    "read_grids",
    "read_table",
]
