"""A library's facts, sorted by what they mean rather than by what their source called them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from veduta.heritage.describe.answers import Source
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning, plain_words, relation_words
from veduta.readers.names import name_key, without_brackets
from veduta.store.entities import Entity, Fact

EXACT, LOOSE, NOTE = range(3)

_ERA = re.compile(r"(\d{1,4}) ?(AD|CE|BCE?)\b")
_YEAR = re.compile(r"(?<![\d$,.])(?:[12]\d{3}|^\d{3}$)(?![\d,]\d)|(?<=\d\.)[12]\d{3}\b")
_NUMBER = re.compile(
    r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+)(?:[.,](\d+))? ?(million|mio|billion)?", re.IGNORECASE
)
_LIFE_SPAN = re.compile(r"\S{4} ?[-–] ?(\d{3}[\d?]\??)")
_SPAN_RELATION = re.compile(r"dates?|years|life ?span")
_SHAPES = {"year": r"\d{3}|century", "street": r"(?i)\d|street|road|avenue|drive|lane|square|stra(ss|ß)e"}
_YES = {"yes", "y", "true", "1", "ja", "oui", "si", "standing", "extant", "existing", "inuse"}
_NO = {"no", "n", "false", "0", "nein", "non", "demolished", "razed", "destroyed", "gone", "lost"}


@dataclass(frozen=True, eq=False)
class Claim:
    """A fact as seen from one entity, which for a fact read backwards is not the entity that has it."""

    entity: Entity
    relation: str
    value: str
    value_id: int | None
    source: Source
    grade: int = EXACT


def year_in(text: str) -> int | None:
    if era := _ERA.search(text):  # "481 AH / 1088 AD"
        return int(era[1]) * (-1 if era[2].startswith("B") else 1)
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def number_in(text: str) -> float | None:
    found = _NUMBER.search(text)
    if not found:
        return None
    scale = {"": 1, "million": 1e6, "mio": 1e6, "billion": 1e9}[(found[3] or "").lower()]
    return float(f"{''.join(filter(str.isdecimal, found[1]))}.{found[2] or 0}") * scale


def holds(value: str, words: str) -> bool:
    """Whether folded words stand in a value. A long name may be spaced otherwise, as "CA Dunham" is."""
    said = plain_words(value)
    return f" {words} " in f" {' '.join(said)} " or (
        len(words) > 8 and words.replace(" ", "") in "".join(said)
    )


class Claims:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self.entities = {entity.id: entity for entity in entities}
        self._named = defaultdict(list)
        for entity in self.entities.values():
            for key in {name_key(entity.name), name_key(without_brackets(entity.name))}:
                self._named[key].append(entity)
        self.stated = [claim for entity in self.entities.values() for claim in _stated(entity)]
        self._by_relation = defaultdict(list)
        self.stated_of: dict[int, list[Claim]] = defaultdict(list)
        for claim in self.stated:
            self.stated_of[claim.entity.id].append(claim)
            self._by_relation[claim.relation].append(claim)
        self.relations = list(self._by_relation)
        self.meaning = cache(self._meaning)
        for each in MEANINGS.values():  # now, since reading backwards can find things that are no entity
            self.meaning(each)
        roles = [self.meaning(each) for each in MEANINGS.values() if each.holds == "who"]
        self.about_people = {claim.source for role in roles for claims in role.values() for claim in claims}

    def holders(self, meaning: Meaning) -> list[Entity]:
        return [self.entities[each] for each in self.meaning(meaning)]

    def of(self, entity: Entity, meaning: Meaning) -> list[Claim]:
        """The claims that come closest to the meaning."""
        claims = self.meaning(meaning).get(entity.id, [])
        best = min((claim.grade for claim in claims), default=EXACT)
        return [claim for claim in claims if claim.grade == best]

    def value_as_entity(self, claim: Claim) -> Entity | None:
        named = self._named.get(name_key(claim.value), [])
        return self.entities.get(claim.value_id or 0) or (named[0] if len(named) == 1 else None)

    def is_name(self, key: str) -> bool:
        return key in self._named

    def is_standing(self, entity: Entity) -> tuple[bool | None, list[Claim]]:
        """None where nothing says so: a building with no recorded end may still be gone."""
        for claim in self.of(entity, MEANINGS["standing"]):
            if (key := name_key(claim.value)) in _YES | _NO:
                return key in _YES, [claim]
        ends = self.of(entity, MEANINGS["end"])
        return (False if ends else None), ends

    def _meaning(self, meaning: Meaning) -> dict[int, list[Claim]]:
        found: dict[int, list[Claim]] = defaultdict(list)
        for relation, claims in self._by_relation.items():
            said = relation_words(relation)
            grades = [
                pattern.fullmatch(said) for pattern in (meaning.relations, meaning.loosely, meaning.notes)
            ]
            if any(grades):
                grade = next(index for index, fits in enumerate(grades) if fits)
                for claim in claims:
                    if re.search(_SHAPES.get(meaning.holds, ""), claim.value):
                        found[claim.entity.id].append(replace(claim, grade=grade))
            elif meaning.reversed.fullmatch(said):
                for claim in filter(None, (self._backwards(each, meaning) for each in claims)):
                    if all(claim.value != known.value for known in found[claim.entity.id]):
                        found[claim.entity.id].append(claim)
            elif meaning.name == "end" and _SPAN_RELATION.search(said):
                for claim in filter(None, map(self._end_of_span, claims)):
                    found[claim.entity.id].append(claim)
        return dict(found)

    def _backwards(self, claim: Claim, meaning: Meaning) -> Claim | None:
        if claim.value_id is None and re.search(r"\d{3}", claim.value):  # "built, 1890"
            return None
        entity = self.value_as_entity(claim)
        if entity is None:
            entity = Entity(-len(self.entities) - 1, claim.value, [], None, None, None, 0, [])
            self.entities[entity.id] = entity
            self._named[name_key(claim.value)] = [entity]
        return Claim(entity, meaning.name, claim.entity.name, claim.entity.id, claim.source)

    def _end_of_span(self, claim: Claim) -> Claim | None:
        """A range of years is a life span only for what is gone. Otherwise it may be the building works."""
        span = _LIFE_SPAN.fullmatch(claim.value)
        said = [name_key(each.value) for each in self.of(claim.entity, MEANINGS["standing"])]
        if span and ("life" in claim.relation or _NO.intersection(said)):
            return replace(claim, relation="end", value=span[1])
        return None


def _stated(entity: Entity) -> Iterator[Claim]:
    values = {fact.object for fact in entity.facts if "name" in fact.relation}
    implied = [("other names", name) for name in entity.other_names if name not in values]
    implied += [("category", entity.category)] if entity.category else []
    implied += [("coordinates", f"{entity.latitude:.5f}, {entity.longitude:.5f}")] if entity.position else []
    own = name_key(without_brackets(entity.name))
    for fact in entity.facts + [Fact(relation, value, "library") for relation, value in implied]:
        if fact.object_id or "name" in fact.relation or name_key(fact.object) != own:
            source = Source(f"{entity.name}, {fact.relation}: {fact.object}", fact.source, entity.name)
            yield Claim(entity, fact.relation, fact.object, fact.object_id, source)
