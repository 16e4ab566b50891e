"""Claims as sentences. Only a relation whose meaning is sure is put in our words; any other keeps its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from veduta.heritage.describe.answers import Answer
from veduta.heritage.describe.questions.claims import EXACT, LOOSE, NOTE, Claim
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning, relation_words
from veduta.store.entities import Entity

MOST_LISTED = 40


def joined(items: Sequence[str]) -> str:
    shown = list(items[:MOST_LISTED]) + [f"{len(items) - MOST_LISTED} more"] * (len(items) > MOST_LISTED)
    mark = "; " if any("," in item for item in shown) else ", "
    last = (
        f"{mark}and " if len(shown) > 2 and any(" and " in item or "&" in item for item in shown) else " and "
    )
    return mark.join(shown[:-1]) + last + shown[-1] if len(shown) > 1 else "".join(shown)


def closed(text: str) -> str:
    return text if text.rstrip("\"”'").endswith((".", "!")) else f"{text}."


def stated(claims: Sequence[Claim], meaning: Meaning | None = None) -> str:
    """What some claims say of their one entity."""
    name, values = claims[0].entity.name, list(dict.fromkeys(claim.value for claim in claims))
    # A bare "date" does date it; an opening is not when it was built.
    is_opening = any(MEANINGS["finish"].relations.fullmatch(relation_words(each.relation)) for each in claims)
    surest = LOOSE if meaning and meaning.holds == "year" and not is_opening else EXACT
    is_plain = all(claim.grade <= surest for claim in claims) and all(map(_is_short, values))
    if meaning and meaning.says and is_plain and (len(values) == 1 or meaning.holds == "who"):
        return closed(meaning.says.format(name=name, value=joined(values)).removesuffix("."))
    if all(claim.grade == NOTE or claim.relation == "description" for claim in claims):
        return f"{name}: " + " ".join(map(closed, values))
    return closed(f"{name}, {_labelled(claims)}")


def listed(entities: Sequence[Entity], evidence: Mapping[int, list[Claim]]) -> str:
    """Names, grouped by what brought them into the list."""
    groups = defaultdict(list)
    for entity in entities[:MOST_LISTED]:
        own = [claim for claim in evidence.get(entity.id, []) if claim.entity is entity]
        groups[_labelled(own)].append(entity.name)
    parts = [f"{joined(names)} ({why})" if why else joined(names) for why, names in groups.items()]
    if len(entities) > MOST_LISTED:
        parts.append(f"and {len(entities) - MOST_LISTED} more")
    return "; ".join(parts) + "."


def answer_from(text: str, claims: Iterable[Claim]) -> Answer:
    return Answer(text, list(dict.fromkeys(claim.source for claim in claims)))


def _labelled(claims: Sequence[Claim]) -> str:
    by_relation: dict[str, dict[str, None]] = defaultdict(dict)
    for claim in claims:
        by_relation[claim.relation][claim.value] = None
    return "; ".join(f"{relation}: {'; '.join(values)}" for relation, values in by_relation.items())


def _is_short(value: str) -> bool:
    """A cell such as "Contractors: X" or "built by day labor" is a remark, and must not be made a name."""
    return (
        len(value) < 50 and ":" not in value and " by " not in value and not value.lower().startswith("no ")
    )
