"""Which entities a question is about, and what is left to say of them."""

import operator
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from veduta.heritage.describe.answers import Unanswerable
from veduta.heritage.describe.questions.binding import BUILDER, START, Binding
from veduta.heritage.describe.questions.claims import NOTE, Claim, Claims, holds, number_in, year_in
from veduta.heritage.describe.questions.parsing import Piece, Question
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning, plain_words
from veduta.readers.names import without_brackets
from veduta.store.entities import Entity

NAMES = MEANINGS["names"]
ORDERS = ("first", "last", "most", "least")
_SEVERAL = 5
_PEOPLE = ("person", "human", "actor", "organization", "group", "firm", "architect")


class Selection:
    """Each step takes the pieces that it accounts for out of `cues`, and narrows `entities`."""

    def __init__(self, question: Question, claims: Claims, given: list[Entity]) -> None:
        self.question, self.claims = question, claims
        self._binding = Binding(question, claims, has_subject=bool(given))
        self.cues, self._names = self._binding.cues, self._binding.names
        self.subjects = self._binding.subjects() or given
        self.entities = self.subjects or list(claims.entities.values())
        self.evidence: dict[int, list[Claim]] = defaultdict(list)
        self.conditions: list[Meaning] = []  # that the subjects were tested on
        self.is_narrowed = False

    @property
    def meanings(self) -> list[Meaning]:
        return [cue.meaning for cue in self.cues if cue.meaning]

    def by_facts(self) -> None:
        self._to_siblings()
        for mention, meaning in self._binding.values:
            self.keep(partial(self._binding.with_value, mention=mention, meaning=meaning))
            self.conditions += [meaning] if meaning else []
        self.entities = [entity for entity in self.entities if entity.id not in self._binding.excepted]
        for kind in self.question.all("kind"):
            ids = {entity.id for entity in kind.entities}
            if not (self.question.has("near") and self.subjects):
                self.entities = [entity for entity in self.entities if entity.id in ids]
        is_chosen = self.subjects or self.is_narrowed or self.question.has("kind")
        if self.question.has("thing") and not is_chosen:
            self._to_things()

    def by_time(self) -> None:
        question = self.question
        bounds = [(period.years, question.word_before(period), period) for period in question.all("period")]
        if len(self.subjects) == 1 and question.asks in ("which", "count") and question.has("thing", "kind"):
            bounds += self._bound_from_subject()
        for (first, last), word, period in bounds:
            meaning = self._take_cue(period, lambda each: each.holds == "year")
            if meaning is None and self.cues:
                return  # "burned in 1938": the year is looked for in the notes
            self.conditions.append(meaning or START)
            self.keep(self._dated(meaning or START, first, last, word))
        if bounds:
            question.pieces = [p for p in question.pieces if p.role not in ("period", "before", "after")]

    def by_standing(self) -> None:
        for cue in [each for each in self.cues if each.meaning is MEANINGS["standing"]]:
            self.cues.remove(cue)
            self.keep(lambda entity: said[1] if (said := self.claims.is_standing(entity))[0] else [])

    def by_order(self, order: Piece) -> None:
        """Keep the first, or all that tie for it. What has no such fact cannot be ranked."""
        is_time = order.role in ("first", "last")
        scale = "year" if is_time else "number"
        # In "when was the oldest hall demolished", the cue is what is asked for and not the scale.
        is_age = self.question.text(order) in ("oldest", "older", "newest", "newer", "youngest", "younger")
        meaning = order.meaning or (None if is_age else self._take_cue(order, lambda m: m.holds == scale))
        if meaning is None and not is_time:
            raise Unanswerable("It is not clear by what to rank them.")
        read, measured = year_in if is_time else number_in, {}
        for entity in self.entities:
            claims = [claim for claim in self.claims.of(entity, meaning or START) if claim.grade < NOTE]
            if values := [(value, claim) for claim in claims if (value := read(claim.value)) is not None]:
                measured[entity.id] = min(values, key=operator.itemgetter(0))
        if not measured or (self.entities == self.subjects and len(measured) < len(self.subjects)):
            raise Unanswerable(f"The library has no {(meaning or START).called} to rank them by.")
        best = (min if order.role in ("first", "least") else max)(value for value, _ in measured.values())
        winners = {each: claim for each, (value, claim) in measured.items() if value == best}
        self.keep(lambda entity: [winners[entity.id]] if entity.id in winners else [])

    def hop(self) -> None:
        """For "where was the architect of X born": on from X to its architect."""
        cue = self._cue_of_subject()
        if cue and cue.meaning:
            self.cues.remove(cue)
            links = [claim for entity in self.entities for claim in self.claims.of(entity, cue.meaning)]
            reached = {each.id: (each, link) for link in links if (each := self.claims.value_as_entity(link))}
            self.entities = [entity for entity, _ in reached.values()]
            self.keep(lambda entity: [reached[entity.id][1]])

    def keep(self, support: Callable[[Entity], list[Claim]]) -> None:
        supported = [(entity, claims) for entity in self.entities if (claims := support(entity))]
        for entity, claims in supported:
            self.evidence[entity.id] += claims
        self.entities, self.is_narrowed = [entity for entity, _ in supported], True

    def _take_cue(self, near: Piece, fits: Callable[[Meaning], bool]) -> Meaning | None:
        cues = [cue for cue in self.cues if cue.meaning and fits(cue.meaning)]
        cue = min(cues, key=lambda each: len(self.question.between(each, near)), default=None)
        self.cues = [each for each in self.cues if each is not cue]
        return cue.meaning if cue else None

    def _dated(self, meaning: Meaning, first: int, last: int, word: str) -> Callable[[Entity], list[Claim]]:
        low, high = years_meant((first, last), word)

        def support(entity: Entity) -> list[Claim]:
            claims = self.claims.of(entity, meaning)
            dated = [
                (year, claim) for claim in claims if (year := year_in(claim.value)) and claim.grade < NOTE
            ]
            dated.sort(key=operator.itemgetter(0))
            # A later year is an addition: it counts for that very year, but not for a period.
            return [claim for year, claim in (dated if low == high else dated[:1]) if low <= year <= high]

        return support

    def _bound_from_subject(self) -> list[tuple[tuple[int, int], str, Piece]]:
        """For "built before X" and "older than X"."""
        question = self.question
        for piece in question.all("before", "after", "first", "last"):
            if self._names and question.between(piece, self._names[0]) == ["than"] * (piece.role in ORDERS):
                years = [year_in(claim.value) for claim in self.claims.of(self.subjects[0], START)]
                year = min(filter(None, years), default=None)
                if year is None:
                    raise Unanswerable(f"The library has no date for {self.subjects[0].name}.")
                question.pieces.remove(piece)
                self.subjects, self.entities = [], list(self.claims.entities.values())
                return [((year, year), "before" if piece.role in ("before", "first") else "after", piece)]
        return []

    def _cue_of_subject(self) -> Piece | None:
        question = self.question
        nouns = question.all("thing", "kind")
        pointed_at = [noun for noun in nouns if question.word_before(noun) == "this"]
        anchor = next(iter(self._names or pointed_at or nouns), None)
        if anchor is None:
            return self.cues[0] if self.cues else None

        def distance(cue: Piece) -> tuple[bool, bool, int]:
            gap = question.between(cue, anchor)
            return gap not in (["of"], ["s"]), cue.start > anchor.start, len(gap)

        return min(self.cues, key=distance, default=None)

    def _to_siblings(self) -> None:
        """For "what else did X's architect design" and "built in the same year as X"."""
        question, cue = self.question, self._cue_of_subject()
        if not (self.subjects and cue and cue.meaning) or cue.meaning is NAMES or question.asks == "whether":
            return
        shared = BUILDER if cue.meaning is START and not question.has("when") else cue.meaning
        others = [each for each in self.cues if each is not cue and "and" not in question.between(each, cue)]
        roles = [each for each in others if each.meaning and each.meaning.holds == "who"]
        roles = [each for each in roles if question.asks != "who" or each.meaning is shared]
        roles += [each for each in others if each.meaning is START and question.asks in ("which", "count")]
        wants_things = question.asks in ("which", "count") and question.has("other", "thing")
        is_via_person = shared.holds == "who" and cue.meaning is not START and (roles or wants_things)
        if not (question.has("same") or (is_via_person and self._is_about_more())):
            return
        self.cues = [each for each in self.cues if each is not cue and each not in roles]
        sought = next((each.meaning for each in roles if each.meaning and each.meaning is not START), shared)
        links = [claim for entity in self.subjects for claim in self.claims.of(entity, shared)]
        values = [" ".join(plain_words(without_brackets(link.value))) for link in links]
        left_out = {entity.id for entity in self.subjects} if question.has("other", "same") else set()
        self.subjects, self.entities = [], [e for e in self.claims.holders(sought) if e.id not in left_out]
        self.keep(
            lambda e: [c for c in self.claims.of(e, sought) if any(holds(c.value, each) for each in values)]
        )
        for entity in self.entities[:1]:
            self.evidence[entity.id] += [link for link in links if link.entity is not entity]

    def _is_about_more(self) -> bool:
        """Unlike "what did the architect of X design", "which architect designed X" stops at X."""
        question = self.question
        asking = next(iter(question.all("which", "count")), None)
        head = next((piece for piece in question.pieces if not asking or piece.start >= asking.end), None)
        return question.has("other") or bool(
            head and (head.role != "cue" or question.word_before(head) in ("did", "has"))
        )

    def _to_things(self) -> None:
        """A museum is a building too, and a person is not. Only a bare count goes by the category."""
        question = self.question
        noun = question.words[question.all("thing")[0].end - 1].removesuffix("s")
        things = [e for e in self.entities if e.id > 0 and (e.category or "").lower() not in _PEOPLE]
        of_category = [entity for entity in things if (entity.category or noun).lower() == noun]
        is_bare = question.asks == "count" and len(question.pieces) == 2
        self.entities = of_category if is_bare and len(of_category) >= _SEVERAL else things


def years_meant(years: tuple[int, int], word: str) -> tuple[int, int]:
    """A period with the word before it: "before 1900" leaves 1900 out."""
    first, last = years
    if word in ("before", "pre"):
        return -9999, first - 1
    if word in ("after", "post"):
        return last + 1, 9999
    return {"since": (first, 9999), "by": (-9999, last)}.get(word, years)
