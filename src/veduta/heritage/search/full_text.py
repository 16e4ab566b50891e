"""Search in what people wrote about the photos."""

import json
import re
from collections.abc import Iterable
from itertools import combinations

from veduta.heritage.search.filters import Condition
from veduta.heritage.search.query import content_words
from veduta.readers.names import words
from veduta.store.database import Store
from veduta.store.descriptions import spaced_out

_WEIGHTS = "5, 1.5, 3, 4, 1"  # title, description, keywords, entities, other columns
_MOST_WORDS = 16


def with_words(store: Store, text: str, count: int, where: Condition, spare: int = 0) -> list[str]:
    """The photos whose record has all the text's words but `spare` of them, best first by BM25."""
    phrases = _phrases(text)
    if len(phrases) <= spare:
        return []
    expression = " OR ".join(
        f"({' AND '.join(each)})" for each in combinations(phrases, len(phrases) - spare)
    )
    # A common word matches most of a large library: look up only the photos that are needed.
    passing = f"AND EXISTS (SELECT 1 FROM photos WHERE number = photo_text.rowid AND ({where.sql}))"
    rows = store.db.execute(
        f"SELECT id FROM (SELECT rowid AS found, bm25(photo_text, {_WEIGHTS}) AS fit FROM photo_text "
        f"WHERE photo_text MATCH ? {'' if where == Condition() else passing} ORDER BY fit LIMIT ?) "
        "CROSS JOIN photos ON number = found ORDER BY fit",
        (expression, *where.values, count),
    )
    return [row["id"] for row in rows]


def titled(store: Store, text: str, photo_ids: Iterable[str]) -> list[str]:
    """Those of these photos whose title or identifier is this very text."""
    rows = store.db.execute(
        "SELECT id, title, identifier FROM photos WHERE id IN (SELECT value FROM json_each(?))",
        (json.dumps(list(photo_ids)),),
    )
    wanted = words(text)
    return [each for each, *names in rows if wanted in (words(name) for name in names if name)]


def _phrases(text: str) -> list[str]:
    """Each word in quotes, so that nothing typed is query syntax. FTS5 splits "89-1163" as it did records."""
    parts = re.split(r'[\s"\x00,;]+', text)
    kept = dict.fromkeys(part for part in parts if content_words(part))
    return [f'"{spaced_out(word)}"' for word in list(kept)[:_MOST_WORDS]]
