"""What an import did."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class UnmatchedRow:
    row: int
    name: str  # the file name or inventory number that it gives


@dataclass(frozen=True)
class CatalogueReport:
    columns: dict[str, str]  # role to header
    rows: int
    described: int  # photos that have a row in this catalogue
    entities: int  # rows that describe a place
    changed: list[str]  # ids of the photos whose record changed
    unmatched_rows: list[UnmatchedRow]
    unmatched_files: list[Path]
    problems: list[str]
