"""What an export left out, and why."""

from collections import Counter
from collections.abc import Iterable

from veduta.readers import headings
from veduta.readers.dates import says_no_date
from veduta.readers.names import name_key
from veduta.store.disclosure import Disclosure
from veduta.store.gate import Gate

_REASONS = 8
_FIELDS = (
    "title",
    "description",
    "creator",
    "rights",
    "keywords",
    "date",
    "latitude",
    "longitude",
    "position",
)


def withheld_columns(gate: Gate, disclosure: Disclosure, with_facts: bool) -> tuple[list[str], list[str]]:
    """The columns of which nothing was published, and those that were published in part."""
    columns = [
        column
        for column, cell in gate.visible.extra_columns()
        if not disclosure.names(column) and not (cell and (says_no_date(cell) or cell == "NULL"))
    ]
    left = {name_key(each): each for each in (*(fact.relation for fact in gate.held_facts), *columns)}
    shown = (
        {name_key(fact.relation) for each in gate.entities for fact in each.facts} if with_facts else set()
    )
    shown |= {name_key(each) for each in columns if _fills_a_field(each)}
    return (
        sorted((name for key, name in left.items() if key not in shown), key=str.casefold),
        sorted((name for key, name in left.items() if key in shown), key=str.casefold),
    )


def reason_lines(reasons: Iterable[str]) -> list[str]:
    """The commonest first."""
    counts = Counter(reasons).most_common()
    rest = sum(count for _, count in counts[_REASONS:])
    return [f"  {count:,} × {reason}" for reason, count in counts[:_REASONS]] + [
        f"  {rest:,} for other reasons"
    ] * bool(rest)


def _fills_a_field(header: str) -> bool:
    return not headings.is_office(header) and any(
        headings.exact_rank(header, role) is not None for role in _FIELDS
    )
