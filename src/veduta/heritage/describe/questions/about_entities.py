"""A question about entities: selecting them, and answering with a list or count, or else their facts."""

from veduta.heritage.describe.answers import Answer, Source, Unanswerable
from veduta.heritage.describe.questions.about_facts import (
    END,
    STANDING,
    answer_with_facts,
    denied,
    looked_up,
    targets_of,
)
from veduta.heritage.describe.questions.binding import START
from veduta.heritage.describe.questions.claims import Claims
from veduta.heritage.describe.questions.comparing import commonest, compared, interval, nearest, same_entity
from veduta.heritage.describe.questions.parsing import AUXILIARIES, Question
from veduta.heritage.describe.questions.passages import passages
from veduta.heritage.describe.questions.selection import ORDERS, Selection
from veduta.heritage.describe.questions.wording import answer_from, listed
from veduta.store.entities import Entity


def answer_about_entities(question: Question, claims: Claims, given: list[Entity]) -> Answer:
    selection = Selection(question, claims, given)
    selection.by_facts()
    selection.by_time()
    wants_things = not selection.subjects and _wants_things(question, selection)
    orders = question.all(*ORDERS)
    if not selection.subjects and (wants_things or orders):
        selection.by_standing()
    if question.asks == "whether" and selection.subjects and not selection.entities:
        return denied(selection)
    if not selection.entities:
        raise Unanswerable("Nothing in the library fits that.")
    if question.has("same") and len(question.all("mention")) == 2 and len(selection.subjects) == 1:
        return same_entity(selection)
    if question.has("interval"):
        return interval(selection)
    if question.has("near"):
        return nearest(selection)
    if len(selection.subjects) == 2 and (comparing := orders or question.all("before", "after", "same")):
        return compared(selection, comparing[0].role)
    if wants_things:
        _by_passages(selection)
    elif question.has("word", "period") and not selection.subjects:
        raise Unanswerable(question.complaint)
    if orders and not selection.subjects:
        if orders[0].role == "most" and not orders[0].meaning and (tally := commonest(selection)):
            return tally
        for order in orders:
            selection.by_order(order)
    if wants_things or (selection.is_narrowed and not selection.subjects and not targets_of(selection)):
        return _things(selection)
    return answer_with_facts(selection)


def _wants_things(question: Question, selection: Selection) -> bool:
    """As in "which buildings were demolished", where a cue is a condition and not what is asked for."""
    if question.asks not in ("which", "count", "whether"):
        return False
    head = next(iter(question.all("thing", "kind")), None)
    if head is None:
        return all(meaning.name in ("fire", "end") for meaning in selection.meanings)
    is_after_a_verb = not AUXILIARIES.isdisjoint(question.words[1 : head.start])
    is_after_a_cue = any(cue.start < head.start and cue.meaning is not STANDING for cue in selection.cues)
    asks_more = [m for m in selection.meanings if m.holds not in ("year", "number") and m is not STANDING]
    return not (is_after_a_cue and asks_more) and not (is_after_a_verb and asks_more)


def _by_passages(selection: Selection) -> None:
    """What no fact settles must stand in one sentence about the entity, which is then quoted."""
    question, claims = selection.question, selection.claims
    unknown = question.all("word", "period")
    is_name = any(question.as_typed(piece)[0].isupper() for piece in unknown) and not selection.meanings
    if is_name or (unknown and question.has("mention") and not question.has("thing", "kind")):
        raise Unanswerable(question.complaint)
    words = [question.text(piece) for piece in unknown]
    graded = ("year", "number") if question.has(*ORDERS) else ()
    cues = [cue for cue in selection.cues if cue.meaning and cue.meaning.holds not in graded]
    meanings = [cue.meaning for cue in cues if cue.meaning and (cue.meaning is not START or words)]
    if any(meaning.strict and meaning.holds == "who" for meaning in meanings) and words:
        raise Unanswerable(question.complaint)
    if meanings == [END] and not words:
        selection.keep(lambda entity: said[1] if (said := claims.is_standing(entity))[0] is False else [])
    elif words:
        selection.keep(lambda entity: passages(claims, entity, meanings, words, "which")[:1])
    elif meanings:
        selection.keep(lambda entity: looked_up(claims, entity, meanings[0], "which")[:1])
    selection.cues = [cue for cue in selection.cues if cue not in cues]
    if not selection.entities or len(meanings) > 1 > len(words):
        raise Unanswerable(question.complaint if words else "Nothing in the library fits that.")


def _things(selection: Selection) -> Answer:
    question, entities = selection.question, selection.entities
    if not (selection.is_narrowed or question.has("thing", "kind")):
        raise Unanswerable("The question names nothing that the library knows.")
    evidence = [claim for entity in entities for claim in selection.evidence[entity.id]]
    text = listed(entities, selection.evidence)
    if question.asks == "count":
        text = f"{len(entities)}: {text}" if len(entities) <= 12 else f"{len(entities)}."
    answer = answer_from("Yes: " + text if question.asks == "whether" else text, evidence)
    return (
        answer if evidence else Answer(answer.answer, [Source(e.name, "library", e.name) for e in entities])
    )
