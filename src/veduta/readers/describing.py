"""Whether a fact's heading describes a thing, or may be what an office knows about it."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from veduta.readers import headings
from veduta.readers.dates import says_no_date

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_FIELDS = ("title", "description", "creator", "rights", "date", "latitude", "longitude", "position")
_WORDS = frozenset(headings.words(_LISTS["words"]))
_PHRASES = frozenset(map(headings.key, _LISTS["phrases"].split(",")))
# Chinese, Japanese and Korean headings join their words.
_UNSPACED = re.compile(
    f"({'|'.join(sorted((w for w in _WORDS if w >= chr(0x3000)), key=len, reverse=True))})"
)


@cache
def describes(relation: str) -> bool:
    """A heading that is not known does not, whether it came from a catalogue, a graph or a map."""
    spelt = (part for word in headings.words(relation) for part in _UNSPACED.split(word))
    words = [word for word in spelt if word and not word.isdecimal()]
    is_known = bool(words) and (_WORDS.issuperset(words) or "".join(words) in _PHRASES)
    return is_known and not headings.is_office(relation)


def left_out(
    cells: Iterable[tuple[str, str | None]], held: Iterable[str], shown: Iterable[str]
) -> tuple[list[str], list[str]]:
    """The columns of which nothing is published, and those that are published in part.

    `cells` are photos' headers and cells that fill no field. `held` and `shown` are relations of facts.
    """
    columns = {header for header, cell in cells if not (cell and (says_no_date(cell) or cell == "NULL"))}
    left = {headings.key(each): each for each in (*held, *sorted(columns))}
    published = set(map(headings.key, (*shown, *filter(_fills_a_field, columns))))
    names = sorted(left.values(), key=str.casefold)
    whole = [name for name in names if headings.key(name) not in published]
    return whole, [name for name in names if name not in whole]


def _fills_a_field(header: str) -> bool:
    is_field = any(headings.exact_rank(header, role) is not None for role in _FIELDS)
    return is_field and not headings.is_office(header)
