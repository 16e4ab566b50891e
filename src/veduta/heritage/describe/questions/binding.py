"""The part that each name plays in a question: the entity asked about, or the value of a fact."""

from itertools import pairwise

from veduta.heritage.describe.answers import Unanswerable
from veduta.heritage.describe.questions.claims import Claim, Claims, holds
from veduta.heritage.describe.questions.parsing import Piece, Question
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning
from veduta.store.entities import Entity

ARCHITECT, BUILDER, START = (MEANINGS[name] for name in ("architect", "builder", "start"))
_MOST_NAMESAKES = 3
_WITHIN = (MEANINGS["place"], MEANINGS["whole"])


class Binding:
    """In "who designed X", X is among the `names`. In "what did X design", it is among the `values`."""

    def __init__(self, question: Question, claims: Claims, has_subject: bool) -> None:
        self._question, self._claims, self._has_subject = question, claims, has_subject
        self.cues = question.all("cue")  # those that no value has taken
        self.values: list[tuple[Piece, Meaning | None]] = []
        mentions = question.all("mention")
        aside = [each for each in mentions if question.word_before(each) == "besides" and len(mentions) > 1]
        self.excepted = {entity.id for mention in aside for entity in mention.entities}
        self.names = [each for each in mentions if each not in aside and not self._take_as_value(each)]

    def subjects(self) -> list[Entity]:
        question = self._question
        for one, other in pairwise(question.all("mention", "kind")):
            # "East" and "Hall" may each be known, and "East Hall" still be a name that the library lacks.
            typed = question.typed[one.start : other.end]
            is_name = len(typed) == 2 and one.start and all(map(str.istitle, typed)) and typed[1][-1] != "s"
            if is_name and not any(entity in other.entities for entity in one.entities):
                raise Unanswerable(f"The library has no entity {' '.join(typed)!r}.")
        for one, other in pairwise(self.names):
            is_pair = {"and", "or", "than", "before", "after", "same"} & set(question.between(one, other))
            if not (is_pair or question.has("interval")):
                both = f"{question.as_typed(one)!r} and {question.as_typed(other)!r}"
                raise Unanswerable(f"The library knows nothing that joins {both}.")
        found = []
        for name in self.names:
            photographed = [entity for entity in name.entities if entity.photos]
            found += (entities := photographed if len(name.entities) > _MOST_NAMESAKES else name.entities)
            if not 0 < len(entities) <= _MOST_NAMESAKES:
                raise Unanswerable(f"{len(name.entities)} entities are called {question.as_typed(name)!r}.")
        for kind in question.all("kind") if not (found or self.values or self._has_subject) else []:
            if len(kind.entities) == 1 and question.words[kind.start - 1] == "the":  # "the chapel"
                found += kind.entities
        return list({entity.id: entity for entity in found}.values())

    def with_value(self, entity: Entity, mention: Piece, meaning: Meaning | None) -> list[Claim]:
        """The entity's claim, of that meaning or of any, whose value is the mention."""
        sources, ids = {claim.source for claim in mention.claims}, {each.id for each in mention.entities}
        claims = self._claims.meaning(meaning) if meaning else self._claims.stated_of
        said = self._question.text(mention)
        fitting = [
            claim
            for claim in claims.get(entity.id, [])
            if claim.value_id in ids or (claim.source in sources and holds(claim.value, said))
        ]
        return sorted(fitting, key=lambda claim: claim.grade)[:1]

    def _take_as_value(self, mention: Piece) -> bool:
        question, before = self._question, self._question.word_before(mention)
        nearest = sorted(
            self.cues, key=lambda cue: (cue.meaning is START, len(question.between(cue, mention)))
        )
        for cue in nearest:
            # "Built" is also said of architects.
            for meaning in (BUILDER, ARCHITECT) if cue.meaning is START else filter(None, [cue.meaning]):
                if self._is_value(mention, cue, meaning):
                    return self._bind(mention, meaning, cue)
        if before in ("in", "on", "at") and (question.has("thing", "kind") or question.words[1] == "is"):
            for meaning in _WITHIN if not question.has("photo") else ():
                if self._is_held(mention, meaning):
                    return self._bind(
                        mention, meaning, next((c for c in nearest if c.meaning in _WITHIN), None)
                    )
        as_person = [claim for claim in mention.claims if claim.source in self._claims.about_people]
        if as_person and before == "by":
            mention.claims, mention.entities = as_person, []
        if mention.entities:
            return False
        for cue in self.cues if as_person and question.asks != "who" else []:
            is_verb = not question.text(cue).rstrip("s").endswith(("architect", "er", "or", "firm"))
            if cue.meaning and cue.meaning.holds == "who" and is_verb:
                # Of a builder, "what did X design" has no answer: it is not "who designed what X built".
                return self._bind(mention, cue.meaning, cue)
        # "The president" must not come to mean the building that is also called President's House.
        narrows = (
            question.has("thing", "kind", "photo") or len(question.all("mention")) > 1 or before == "with"
        )
        asks_for_holders = not self.cues and question.asks in (("which", "who") if as_person else ("which",))
        if not (narrows or asks_for_holders or self._has_subject):
            raise Unanswerable(f"The library has no facts about {question.as_typed(mention)!r} itself.")
        return self._bind(mention, None, None)

    def _bind(self, mention: Piece, meaning: Meaning | None, cue: Piece | None) -> bool:
        self.values.append((mention, meaning))
        self.cues = [each for each in self.cues if each is not cue]
        return True

    def _is_held(self, mention: Piece, meaning: Meaning) -> bool:
        return any(self.with_value(entity, mention, meaning) for entity in self._claims.holders(meaning))

    def _is_value(self, mention: Piece, cue: Piece, meaning: Meaning) -> bool:
        question, is_held = self._question, self._is_held(mention, meaning)
        if not mention.entities:
            return is_held
        before = question.word_before(mention)
        if meaning.holds == "who":
            is_described = any(self._claims.of(entity, meaning) for entity in mention.entities)
            is_agent = before in ("by", "did", "does", "after", "for") or not is_described
            return is_held and is_agent and (cue.meaning is not START or question.asks != "when")
        gap, follows = question.between(cue, mention), mention.start >= cue.end
        if meaning.voice == "active":
            # "Who studied under X" is not answered by whom X studied under.
            if cue.start == 1 and question.asks == "who" and meaning.relations.fullmatch(question.text(cue)):
                return follows and not gap
            return follows and not gap and (is_held or not meaning.name.startswith(("'", "names")))
        return meaning.voice == "passive" and (gap == ["by"] if follows else before in ("did", "does"))
