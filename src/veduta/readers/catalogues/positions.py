"""A row's position. Its hemisphere and order may stand in a header or in another column."""

import re

from veduta.readers import headings
from veduta.readers.catalogues.columns import Roles
from veduta.readers.drafts import Position
from veduta.readers.tables import Table, parse_position

_NEGATIVE = {
    "latitude": re.compile(r"\b(s|south)\b|南緯", re.IGNORECASE),
    "longitude": re.compile(r"\b(w|west)\b|西経", re.IGNORECASE),
}
_O = re.compile(r"(?<![A-Za-z])O(?![A-Za-z])")
_EITHER_SIDE = re.compile(r"\b(n|north|e|east)\b", re.IGNORECASE)
_LONGITUDE_FIRST = re.compile(r"(lon|lng).*lat|\bx\W*y\b", re.IGNORECASE)


class Locator:
    def __init__(self, table: Table, roles: Roles, problems: list[str]) -> None:
        self._roles, self._problems = roles, problems
        self._o_means = {
            header: _meaning_of_o(header, [row.cells[index] for row in table.rows])
            for index, header in enumerate(table.header)
            if header in roles.get("longitude", []) + roles.get("position", [])
        }
        self._negative = {
            header
            for role, side in _NEGATIVE.items()
            for header in roles.get(role, ())
            if side.search(header) and not _EITHER_SIDE.search(header)
        }

    def read(self, number: int, left: dict[str, str]) -> Position | None:
        """Takes the cells that it uses out of `left`."""
        pair = self._first("latitude", left) + self._first("longitude", left)
        for headers in filter(None, (pair, self._first("position", left))):
            cells = [self._spelt_out(header, left[header]) for header in headers]
            position = parse_position(*cells) or parse_position(cells[0])
            if len(headers) == 1 and _LONGITUDE_FIRST.search(headers[0]):
                position = parse_position(cells[0], longitude_first=True)
            said = (cell for cell in cells if headings.key(cell) and not headings.cell_is(cell, "unknown"))
            if position is None and any(said):
                advice = " O may be east or west: write E or W." if _O.search(cells[-1]) else ""
                self._problems.append(
                    f"Row {number}: {' and '.join(map(repr, cells))} is not a latitude and longitude.{advice}"
                )
            elif position and position != (0, 0):  # zeros are what forms hold when nobody knew
                north = self._signed("latitude", position[0], left)
                east = self._signed("longitude", position[1], left)
                for header in headers:
                    del left[header]
                return north, east
        places = (left[header] for header in self._roles.get("place", ()) if header in left)
        return next((found for cell in places if "." in cell and (found := parse_position(cell))), None)

    def _first(self, role: str, left: dict[str, str]) -> list[str]:
        return [header for header in self._roles.get(role, ()) if header in left][:1]

    def _spelt_out(self, header: str, cell: str) -> str:
        return _O.sub(self._o_means[header], cell) if "O" in cell and header in self._o_means else cell

    def _signed(self, role: str, degrees: float, left: dict[str, str]) -> float:
        sides = [left[header] for header in self._first(f"{role}_side", left)]
        is_negative = any(map(_NEGATIVE[role].search, sides)) or self._negative & {*self._first(role, left)}
        return -abs(degrees) if is_negative else degrees


def _meaning_of_o(header: str, cells: list[str]) -> str:
    """O is east in German and Dutch, and west in French and Spanish. It stays where nothing says which."""
    others = set(re.findall(r"(?<![A-Za-z])[EW](?![A-Za-z])", " ".join(cells)))
    if len(others) == 1:
        return "W" if others == {"E"} else "E"
    if headings.has_word(header, "o_is_west"):
        return "W"
    return "E" if headings.has_word(header, "o_is_east") else "O"
