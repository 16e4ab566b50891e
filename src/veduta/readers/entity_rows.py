"""How a row of cells becomes an entity, whether it comes from a table, a map's feature or a list of triples.

Each reader works out which of its columns name, place and classify the thing. The rest is decided here.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from veduta.readers import headings
from veduta.readers.access.wording import Answer, answer
from veduta.readers.drafts import EntityDraft, FactDraft, Position
from veduta.readers.names import identity, is_web_address, spaced
from veduta.readers.tables import plain_text

_LONGEST_LIST_ITEM = 80
_SEPARATOR = re.compile(r"[;|\n；](?![^()]*\))")  # outside brackets
_NAME_AND_REMARK = re.compile(r"([^()]+?) ?\([^()]+\)\.?")


class Cell(NamedTuple):
    header: str
    text: str
    is_prose: bool


def entity_from_row(
    name: str,
    key: str | None,
    *,
    other_names: Iterable[str],
    category: str | None,
    position: Position | None,
    ids: Iterable[str],
    other_cells: Iterable[Cell],
) -> EntityDraft:
    """`other_names` and `ids` are cells that may list several. Each value of each other cell is a fact."""
    return EntityDraft(
        name,
        key,
        [each for cell in other_names for each in _values(plain_text(cell))],
        category,
        position,
        [fact for cell in other_cells for fact in _facts(cell)],
        [found for cell in ids for each in _values(cell) if (found := identity(each))],
    )


def _facts(cell: Cell) -> Iterator[FactDraft]:
    # A Wikidata query calls a column "architectLabel", and writes a bare year as its first of January.
    relation = spaced(re.sub(r" \(\d+\)$|(?<=[a-z])Label$", "", cell.header).strip(" *")).lower()
    text = re.sub(r"(?:-01-01)?T00:00:00Z$", "", plain_text(cell.text, keep_links=True))
    for value in _values(text, cell.is_prose):
        # In "G.W. Babcock (Walla Walla)" the town is no part of the name, and not where the building is.
        if headings.has_word(cell.header, "people") and (person := _NAME_AND_REMARK.fullmatch(value)):
            yield FactDraft(relation, person[1])
            yield FactDraft(f"{relation} note", value)
        else:
            yield FactDraft(relation, value)


def _values(text: str, is_prose: bool = False) -> list[str]:
    """A cell may list several values, unless it is prose or one address. "Unknown" is no value."""
    values = [text] if is_prose or is_web_address(text) else list(map(str.strip, _SEPARATOR.split(text)))
    if any(len(value) > _LONGEST_LIST_ITEM or value.count("(") != value.count(")") for value in values):
        values = [text]
    said = (value for value in values if headings.key(value) or answer(value) in (Answer.YES, Answer.CROSS))
    return [value for value in said if not headings.cell_is(value, "unknown")]
