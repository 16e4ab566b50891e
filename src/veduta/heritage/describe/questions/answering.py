"""From the text of a question to an answer from the library's records."""

import re
from collections.abc import Sequence
from dataclasses import replace

from veduta.heritage.describe.answers import Answer, Unanswerable
from veduta.heritage.describe.questions.about_entities import answer_about_entities
from veduta.heritage.describe.questions.about_photos import answer_about_photos
from veduta.heritage.describe.questions.claims import Claims
from veduta.heritage.describe.questions.parsing import ASKING, Question, parse
from veduta.heritage.describe.questions.selection import ORDERS
from veduta.store.database import Store
from veduta.store.entities import Entity
from veduta.store.entities.lookup import near_misses
from veduta.store.links import shown_in_all

_NEXT_QUESTION = re.compile(r"(?:,? and|[?;]) (?=(?:who|when|where|what|which|why|how|is it|was it)\b)", re.I)
_POINTING = {"it", "its", "this", "that"}


def answer_question(store: Store, claims: Claims, text: str, given: Sequence[Entity] = ()) -> Answer:
    """`given` is what "this building" means. In "who built X, and when?" X carries over."""
    answers, subjects = [], list(given)
    parts = _NEXT_QUESTION.split(text)
    # "Who and when..." is one question.
    for part in parts if all(len(each.split()) > 1 for each in parts[:-1]) else [text]:
        question = parse(part, claims)
        try:
            answers.append(_answer(store, question, claims, subjects))
        except Unanswerable as lack:
            answers.append(Answer(None, note=_with_advice(store, question, str(lack))))
        named = [entity for mention in question.all("mention") for entity in mention.entities]
        subjects = named or subjects
    texts = [each.answer for each in answers if each.answer]
    sources = list(dict.fromkeys(source for each in answers for source in each.sources))
    return Answer(
        " ".join(texts) or None, sources, " ".join(each.note for each in answers if each.note) or None
    )


def _answer(store: Store, question: Question, claims: Claims, given: list[Entity]) -> Answer:
    if not question.pieces:
        raise Unanswerable("It is not clear what is asked.")
    if question.has("denial"):
        raise Unanswerable("The library records what is so, and cannot tell what is not, or what may be.")
    if question.has("thing", "kind") and question.has(*ORDERS) and _POINTING.isdisjoint(question.words):
        given = []  # "the oldest building" is not the one last spoken of
    if not question.has("photo"):
        for piece in question.all("taken"):
            piece.role = "word"
        return answer_about_entities(question, claims, given)
    is_of_entity = question.has("thing") and question.has("cue") and question.has(*ORDERS)
    if not (is_of_entity and question.all("thing")[0].start < question.all("photo")[0].start):
        return answer_about_photos(store, question, claims, given)
    # "Who designed the building with the most photos": first the photos, then what they show.
    cues, asking = question.all("cue"), question.all(*ASKING)
    inner = replace(question, pieces=[piece for piece in question.pieces if piece not in cues + asking])
    found = answer_about_photos(store, inner, claims, given)
    shown = shown_in_all(store, [source.photo or "" for source in found.sources])
    entities = [claims.entities[each] for each in shown]
    if not entities:
        raise Unanswerable("Those photos do not show one building.")
    answer = answer_about_entities(
        replace(question, pieces=sorted(cues + asking, key=lambda p: p.start)), claims, entities
    )
    return replace(answer, sources=answer.sources + found.sources)


def _with_advice(store: Store, question: Question, note: str) -> str:
    """A name that is nearly right is pointed out, and never taken for the one that it resembles."""
    typed = [word for word in question.typed[1:] if word[0].isupper()]
    is_unknown = any(question.as_typed(piece) in typed for piece in question.all("word"))
    near = near_misses(store, " ".join(typed)) if is_unknown else []
    return f"{note} Did you mean {near[0]!r}?" if near else note
