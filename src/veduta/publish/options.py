"""What the user decides about an export."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from veduta.readers.names import name_key

TITLE = "The collection"
MAP_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"


@dataclass(frozen=True)
class Disclosure:
    """What an export may show beyond the default."""

    private: bool = False  # photos marked private
    camera_positions: bool = False
    columns: Sequence[str] = ()  # catalogue headers with no role, and relations of facts
    generated: bool = False  # in a site, pictures from `generate`: most are trials

    def names(self, column: str) -> bool:
        return name_key(column) in map(name_key, self.columns)


@dataclass(frozen=True)
class Site:
    title: str
    about: str | None = None
    map_tiles: str | None = None
    exhibitions: Sequence[Path] = ()  # beside those that the library keeps
