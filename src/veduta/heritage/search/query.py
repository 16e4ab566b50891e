"""What a query names: a period, entities, and the words that are left."""

import re
from dataclasses import dataclass

from veduta.readers.dates import parse_date
from veduta.readers.dates.period import DateRange
from veduta.readers.names import words
from veduta.store.database import Store
from veduta.store.entities import Entity, entities_named_in, entities_related_in
from veduta.store.listing import has_dates
from veduta.store.suggestions import is_suggested

# Words that ask for a photo, or only join others. Requiring them of a title would lose matches.
FILLERS = frozenset(
    words(
        "a an and at by during for from in into near of on or the to with s "
        "photo photos photograph photographs picture pictures image images show me find all taken"
    )
)
_YEAR_OR_CENTURY = re.compile(r"(?<!\d)(1[0-9]|20)\d\d(?!\d)|(?i:century|siglo|si[eè]cle|jahrhundert|secolo)")
_LONGEST_DATE = 5  # words, as in "between 1914 and 1918" or "early in the 19th century"


@dataclass(frozen=True)
class Query:
    period: DateRange | None
    undated: str  # the query without its period
    entities: list[list[int]]  # for each name in it, the entities that the name may mean
    rest: str  # the query without period and names

    @property
    def about_entities(self) -> bool:
        """Whether names are most of the query. In "a domed library under a blue sky" a name is by chance."""
        return bool(self.entities) and 2 * len(content_words(self.rest)) <= len(content_words(self.undated))


def understand(store: Store, text: str) -> Query:
    """A period counts only in a library with dates, and a name only if its entity has photos."""
    named = [naming for naming in entities_named_in(store, text) if _with_photos(store, naming.entities)]
    period, span = _period(text, [(naming.start, naming.end) for naming in named])
    if period and not has_dates(store):
        period, span = None, (0, 0)
    undated = rest = _blank(text, *span)
    entities = []
    for naming in named:
        entities.append(_with_photos(store, naming.entities))
        rest = _blank(rest, naming.start, naming.end)
    for naming in entities_related_in(store, rest):
        if related := _with_photos(store, naming.entities):
            entities.append(related)
            rest = _blank(rest, naming.start, naming.end)
    return Query(period, _tidy(undated), entities, _tidy(rest))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FILLERS]


def _period(text: str, names: list[tuple[int, int]]) -> tuple[DateRange | None, tuple[int, int]]:
    """The longest run of words that reads as a date. A number in a name ("Class of 1912 Gate") is not one."""
    if not _YEAR_OR_CENTURY.search(text):
        return None, (0, 0)
    tokens = list(re.finditer(r"[^\s,;]+", text))
    for length in range(min(_LONGEST_DATE, len(tokens)), 0, -1):
        for first in range(len(tokens) - length + 1):
            start, end = tokens[first].start(), tokens[first + length - 1].end()
            free = all(end <= begins or ends <= start for begins, ends in names)
            if free and _YEAR_OR_CENTURY.search(text[start:end]) and (period := parse_date(text[start:end])):
                return period, (start, end)
    return None, (0, 0)


def _with_photos(store: Store, entities: list[Entity]) -> list[int]:
    return [each.id for each in entities if each.photos or is_suggested(store, each.id)]


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(" ,;") if content_words(text) else ""
