"""What words in a question can stand for in one library: entities, values, kinds, the place itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from veduta.heritage.describe.questions.claims import Claim, Claims
from veduta.heritage.describe.questions.vocabulary import (
    MEANINGS,
    is_filler,
    is_vocabulary,
    plain_words,
    spelt,
    stem,
)
from veduta.readers.names import LONGEST_NAME, is_proper, short_forms, without_brackets, word_spans
from veduta.store.entities import Entity

OWN_NAME, SHORT_NAME, OTHER_NAME, FORMER_NAME, PART_OF_NAME, INNER_PART = range(6)

_CAPITALISED = re.compile(r"[A-Z][\w'’-]*(?: (?:of |and |& )?[A-Z][\w'’-]*)+")
_PROSE = re.compile(r"descri|summary|comment|source|abstract")
_LONGEST_VALUE = 400
_INSTITUTION = {"university", "college", "state", "campus", "of", "town", "city", "the"}
_WIDESPREAD = 0.08  # of the entities


def key_of(words: Sequence[str]) -> str:
    return "".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


def runs(count: int) -> Iterator[tuple[int, int]]:
    return (
        (start, end)
        for start in range(count)
        for end in range(start + 1, min(count, start + LONGEST_NAME) + 1)
    )


class Mentions:
    """Only what shares a word with the question is indexed, which keeps a large map quick."""

    def __init__(self, claims: Claims, words: Sequence[str]) -> None:
        self.claims = claims
        self._asked = {key_of(words[start:end]) for start, end in runs(len(words))}
        self._names: dict[str, dict[int, dict[int, Entity]]] = defaultdict(lambda: defaultdict(dict))
        self._values: dict[str, list[Claim]] = defaultdict(list)
        self._holders: dict[str, set[int]] = defaultdict(set)
        self._in_lower_case: set[str] = set()
        self._of_sources = {
            word
            for source in {claim.source.source for claim in claims.stated}
            for word in plain_words(" ".join(Path(source).parts[-2:]))
        }
        wanted = set(words)
        for claim in claims.stated:
            spans = [(spelt(word), start, end) for word, start, end in word_spans(claim.value)]
            shared = [(word, start) for word, start, _ in spans if word in wanted]
            for word, start in shared:
                self._holders[word].add(claim.entity.id)
                if claim.value[start].islower() and not re.search(r"www\.|://", claim.value):
                    self._in_lower_case.add(word)
            if shared:
                self._add_value(claim, spans)
        for entity in claims.entities.values():
            self._add_names(entity)

    def entities(self, words: Sequence[str], is_capitalised: bool) -> tuple[int, list[Entity]]:
        """How well the words name them, and which. Part of a name counts only if it fits one entity."""
        by_rank = self._names.get(key_of(words))
        if not by_rank:
            return PART_OF_NAME, []
        rank = min(by_rank)
        found = sorted(by_rank[rank].values(), key=lambda entity: -entity.photos)
        if rank < PART_OF_NAME:
            return rank, found
        # "Balliol" is Balliol College, after which Balliol College Library is only named.
        shortest = min(found, key=lambda entity: len(entity.name))
        is_one = all(entity is shortest or entity.name.startswith(f"{shortest.name} ") for entity in found)
        is_name = is_capitalised or not all(map(self.is_ordinary, words))
        return rank, [shortest] if is_one and is_name else []

    def is_ordinary(self, word: str) -> bool:
        """Whether it is no name: the library, or the answerer, knows it in lower case."""
        return word in self._in_lower_case or is_vocabulary(word)

    def claims_with(self, words: Sequence[str], is_capitalised: bool) -> list[Claim]:
        """Those whose value is these words, or holds them as a name."""
        claims = [] if all(map(is_vocabulary, words)) else self._values.get(key_of(words), [])
        if len(words) == 1 and not is_capitalised and self.is_ordinary(words[0]):  # may just start a sentence
            return [each for each in claims if plain_words(each.value) == words or "style" in each.relation]
        return claims

    def of_kind(self, words: Sequence[str]) -> list[Entity]:
        """For "museums" or "barn": those of that category or, if none is, those whose name ends so."""
        stems, entities = [stem(word) for word in words], self.claims.entities.values()
        categories = Counter(entity.category for entity in entities if entity.category)
        fitting = {
            each
            for each in categories
            if _ends_with(each, stems) or stem("".join(words)) == stem(each.lower())
        }
        if fitting or len(words) > 1 or is_vocabulary(words[0]):
            return [entity for entity in entities if entity.category in fitting]
        return [entity for entity in entities if _ends_with(without_brackets(entity.name), stems)]

    def name_the_collection(self, words: Sequence[str], surely: bool = False) -> bool:
        """Whether words such as "Iowa State" are about the place as a whole, and so narrow nothing."""
        enough = max(2, len(self.claims.entities) * _WIDESPREAD)
        own = [word for word in words if word not in _INSTITUTION]
        if {words[0], words[-1]} & {"of", "the"} or any(map(self.is_ordinary, own)):
            return False
        return all(
            word in self._of_sources or (not surely and len(self._holders[word]) >= enough) for word in own
        )

    def _add_names(self, entity: Entity) -> None:
        others = [form for name in entity.other_names for form in (name, without_brackets(name))]
        former = [
            name
            for claim in self.claims.of(entity, MEANINGS["names"])
            for name in _CAPITALISED.findall(claim.value)
        ]
        # The brackets of "Physical Education Building (PEB)" hold a name; those of "Creamery (First)" do not.
        former += [each for each in re.findall(r"\((.+?)\)", entity.name) if " " in each or each.isupper()]
        for rank, names in enumerate(([entity.name], short_forms(entity.name), others, former)):
            for name in names:
                self._add_name(plain_words(name), rank, entity)
        own = plain_words(without_brackets(entity.name))
        for start, end in runs(len(own)):
            part = own[start:end]
            if is_filler(part[0]) or is_filler(part[-1]) or all(map(is_vocabulary, part)):
                continue
            is_head = start == 0 and own[end : end + 1] in (["of"], ["at"], ["in"])
            self._add_name(part, PART_OF_NAME if is_head else INNER_PART, entity)
            if not all(map(self.is_ordinary, part)):  # "Janssen Building"
                self._add_name([*part, own[-1]], INNER_PART, entity)

    def _add_name(self, words: list[str], rank: int, entity: Entity) -> None:
        if (key := key_of(words)) in self._asked:
            self._names[key][rank][entity.id] = entity

    def _add_value(self, claim: Claim, spans: list[tuple[str, int, int]]) -> None:
        is_prose = _PROSE.search(claim.relation) and "location" not in claim.relation
        if is_prose or len(claim.value) > _LONGEST_VALUE or claim.relation == "category":
            return
        words = [word for word, _, _ in spans]
        keys = {key_of(words)} if any(map(str.isalpha, claim.value)) else set()
        for start, end in runs(len(words)):
            key = key_of(words[start:end])
            if (
                key in self._asked
                and len(key) > 2
                and is_proper(claim.value[spans[start][1] : spans[end - 1][2]])
            ):
                keys.add(key)
        for key in keys & self._asked:
            self._values[key].append(claim)


def _ends_with(text: str, stems: list[str]) -> bool:
    return [stem(word) for word in plain_words(text)[-len(stems) :]] == stems
