"""What the user lets through the gate, beyond the default."""

from collections.abc import Sequence
from dataclasses import dataclass

from veduta.readers.names import name_key


@dataclass(frozen=True)
class Disclosure:
    """What an export may show beyond the default."""

    private: bool = False  # photos and entities that are private; in RDF, the whole graph
    camera_positions: bool = False
    columns: Sequence[str] = ()  # catalogue headers with no role, and relations of facts
    generated: bool = False  # in a site, pictures from `generate`: most are trials

    def names(self, column: str) -> bool:
        return name_key(column) in map(name_key, self.columns)
