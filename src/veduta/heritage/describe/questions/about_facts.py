"""Answers that state facts of the entities that were selected."""

from collections import defaultdict

from veduta.heritage.describe.answers import Answer, Unanswerable
from veduta.heritage.describe.questions.binding import START
from veduta.heritage.describe.questions.claims import NOTE, Claim, Claims, year_in
from veduta.heritage.describe.questions.passages import passages, sentences
from veduta.heritage.describe.questions.selection import Selection
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning
from veduta.heritage.describe.questions.wording import MOST_LISTED, answer_from, joined, stated
from veduta.readers.dates import parse_date
from veduta.readers.names import name_key, without_brackets
from veduta.store.entities import Entity

END, FATE, STANDING, PLACE, NAMES = (MEANINGS[name] for name in ("end", "fate", "standing", "place", "names"))
FINISH = MEANINGS["finish"]
# A word's meaning can depend on what is asked: who built it, or when.
_BY_QUESTION = {("start", "who"): "builder", ("founder", "when"): "founding", ("maker", "when"): "start"}
_BY_QUESTION |= {("birth", "where"): "birthplace", ("end", "how"): "fate", ("end", "why"): "fate"}
_BY_QUESTION |= {("end", "which"): "fate", ("maker", "which"): "material", ("names", "why"): "namesake"}
_BY_QUESTION |= {("names", "who"): "namesake", ("start", "why"): "use", ("place", "when"): "start"}
_UNSAID = {"when": "start", "where": "place", "much": "cost"}


def targets_of(selection: Selection) -> list[Meaning]:
    question, asks = selection.question, selection.question.asks
    named = [MEANINGS.get(_BY_QUESTION.get((m.name, asks), ""), m) for m in selection.meanings]
    targets = list({meaning.name: meaning for meaning in named}.values())
    if END in targets and "how old" in " ".join(question.words):
        return [MEANINGS["lifetime"]]
    if asks == "when" and START in targets and any(m.holds == "who" for m in targets):
        return targets
    # In "what did it cost to build" and "which firm was the builder of", one word only goes with the other.
    for vague in (START, PLACE, MEANINGS["maker"], NAMES):
        cues = [cue for cue in selection.cues if cue.meaning is vague]
        is_listed = any("and" in question.between(a, b) for a in cues for b in selection.cues if a is not b)
        is_asked = _UNSAID.get(asks) == vague.name and not any(
            m.holds == "year" for m in targets if m is not vague
        )
        if len(targets) > 1 and vague in targets and not is_listed and not is_asked:
            targets.remove(vague)
    if not targets and asks in _UNSAID and not question.has("word"):
        return [MEANINGS[_UNSAID[asks]]]
    return targets


def answer_with_facts(selection: Selection) -> Answer:
    question, claims, asks = selection.question, selection.claims, selection.question.asks
    targets, cues = targets_of(selection), selection.cues
    is_graded = selection.subjects and question.has("most", "least", "same")
    if is_graded or (question.has("before", "after") and targets not in ([NAMES], [START], [END])):
        raise Unanswerable("It is not clear what is to be compared.")
    if len(targets) > 1 and not question.has("word") and "and" not in question.between(cues[0], cues[-1]):
        selection.hop()
        targets = targets_of(selection)
    words = [question.text(piece) for piece in question.all("word", "period")]
    if not (selection.subjects or selection.is_narrowed):
        return _all_values(selection, targets)
    if not targets and not words:
        # In "what grade is X", the word was found in one of its facts, and that fact is the answer.
        fits = [piece.role for piece in question.pieces] == ["which", "mention", "mention"]
        asks_which_one = selection.subjects and fits and question.pieces[1].start == 1
        is_test = selection.is_narrowed and (asks == "whether" or asks_which_one)
        return _confirmed(selection) if is_test else _summary(selection)
    parts, used = [], []
    for entity in selection.entities[:MOST_LISTED]:
        found: list[tuple[Meaning | None, list[Claim]]]
        if words:
            ordinals = [question.text(piece) for piece in question.all("first", "last")]
            found = [(None, passages(claims, entity, targets, words + ordinals, asks)[:2])]
        else:
            found = [(meaning, looked_up(claims, entity, meaning, asks)) for meaning in targets]
        for meaning, said in found:
            if said:
                parts.append(_worded(selection, entity, meaning, said))
                used += selection.evidence[entity.id] + said
    if not parts:
        names = joined([entity.name for entity in selection.entities[:3]]) or "that"
        lacking = " or ".join(meaning.called for meaning in targets)
        lack = f"The library records no {lacking} for {names}."
        start = [claim for entity in selection.entities[:1] for claim in claims.of(entity, START)]
        if targets == [FINISH] and asks == "when" and start:
            lack += f" It has only this: {stated(start)}"
        raise Unanswerable(question.complaint if words else lack)
    return answer_from(" ".join(parts), used)


def looked_up(claims: Claims, entity: Entity, meaning: Meaning, asks: str) -> list[Claim]:
    """Its facts of that meaning or, failing those, what its notes say."""
    is_standing, said = claims.is_standing(entity)
    if meaning is STANDING or (meaning is END and asks == "whether"):
        return said
    if meaning.name == "lifetime":
        ends = claims.of(entity, END)
        return claims.of(entity, START)[:1] + ends[-1:] if ends else []
    if meaning in (END, FATE) and is_standing:
        return []
    own = claims.of(entity, meaning)
    if meaning.name.startswith("'"):  # a relation that the vocabulary lacks, and that may hold anything
        return [claim for claim in own if _can_answer(claim.value, asks)]
    if meaning is PLACE:
        return own or claims.of(entity, MEANINGS["whole"]) or claims.of(entity, MEANINGS["coordinates"])
    if meaning is FATE and is_standing is None and claims.meaning(END):
        return []  # the notes of a building with no end tell of its porch being removed
    fits = {"when": meaning.holds == "year", "who": meaning.holds == "who", "where": False, "why": False}
    is_direct = fits.get(asks, True) or meaning.name.startswith(("birthplace", "namesake", "use", "whole"))
    lacks_a_year = asks == "when" and meaning.name in ("use", "namesake")
    if own and is_direct and own[0].grade < NOTE and not lacks_a_year:
        return own
    # An empty cell in a column that others have filled means that nobody knows.
    is_unknown = meaning.strict and claims.meaning(meaning) and not own
    if is_unknown or (meaning.holds == "who" and asks == "where"):
        return []
    found = passages(claims, entity, [meaning], [], asks)
    found = found[-2:] if meaning is FATE else found[:3]
    if meaning is FATE and asks == "which":
        return found or said
    return found


def _can_answer(value: str, asks: str) -> bool:
    """A year tells when, and never who or why; a name does not tell when."""
    if asks == "when":
        return any(map(str.isdigit, value))
    return asks not in ("who", "why", "where") or parse_date(value) is None


def _worded(selection: Selection, entity: Entity, meaning: Meaning | None, said: list[Claim]) -> str:
    asks = selection.question.asks
    if meaning is STANDING or (meaning is END and asks == "whether"):
        is_standing, _ = selection.claims.is_standing(entity)
        word = "Yes" if is_standing == (meaning is STANDING) else "No"
        ends = selection.claims.of(entity, END)
        state = "is still standing" if is_standing else f"stood until {ends[-1].value}" if ends else "is gone"
        return f"{word}, " * (asks == "whether") + f"{entity.name} {state}."
    years = [year for claim in said if (year := year_in(claim.value))]
    if meaning and meaning.name == "lifetime" and len(years) == 2:
        span = f"from {said[0].value} to {said[1].value}"
        return f"{entity.name} stood for {years[1] - years[0]} years, {span}."
    is_countable = (
        meaning and meaning.holds != "number" and said[0].grade < NOTE and not said[0].value[0].isdigit()
    )
    return f"{len(said)}. " * bool(asks == "count" and is_countable) + stated(said, meaning)


def _summary(selection: Selection) -> Answer:
    question, claims = selection.question, selection.claims
    is_person = all(not entity.position and entity.category for entity in selection.entities)
    named = {
        index for piece in question.all("mention", "thing", "kind") for index in range(piece.start, piece.end)
    }
    rest = {word for index, word in enumerate(question.words) if index not in named}
    is_open = question.has("about") or rest <= {"what", "who", "is", "was", "are", "were", "s", "the", "this"}
    if not is_open or (question.asks != "which" and not (question.asks == "who" and is_person)):
        raise Unanswerable("It is not clear what is asked.")
    parts, used = [], []
    for entity in selection.entities:
        for name in ("category", "start", "architect", "end", "style", "whole"):
            if said := claims.of(entity, MEANINGS[name]):
                parts.append(stated(said, MEANINGS[name]))
                used += said
        for claim in claims.of(entity, MEANINGS["description"])[:1]:
            parts.append(" ".join(sentences(claim.value)[:3]))
            used.append(claim)
    if not parts:
        raise Unanswerable(f"The library has no facts about {selection.entities[0].name}.")
    return answer_from(" ".join(parts), used)


def _confirmed(selection: Selection) -> Answer:
    evidence = [selection.evidence[entity.id] for entity in selection.entities]
    is_yes = selection.question.asks == "whether" and len(selection.entities) == len(selection.subjects)
    word = "Yes. " if is_yes else ""
    return answer_from(word + " ".join(map(stated, evidence)), [claim for each in evidence for claim in each])


def denied(selection: Selection) -> Answer:
    """No only where the library says something else; silence is not a no."""
    said = [
        selection.claims.of(entity, meaning)
        for entity in selection.subjects
        for meaning in selection.conditions
    ]
    if not said or not all(said) or selection.question.has("word"):
        raise Unanswerable("The library does not say.")
    return answer_from("No. " + " ".join(map(stated, said)), [claim for each in said for claim in each])


def tally_of(selection: Selection, meaning: Meaning) -> list[list[Claim]]:
    """The claims of that meaning, grouped by value, commonest first."""
    groups = defaultdict(list)
    for entity in selection.entities:
        for claim in selection.claims.of(entity, meaning):
            groups[name_key(without_brackets(claim.value))].append(claim)
    return sorted(groups.values(), key=len, reverse=True)


def _all_values(selection: Selection, targets: list[Meaning]) -> Answer:
    """For "which architects worked here". "Who designed the hall" names no one thing, and gets no answer."""
    question = selection.question
    is_plural = any(question.text(cue).endswith("s") for cue in selection.cues)
    groups = tally_of(selection, targets[0]) if len(targets) == 1 and is_plural else []
    if not groups:
        raise Unanswerable("The question names nothing that the library knows.")
    count = f"{len(groups)}, as the library spells them: " * (question.asks == "count")
    return answer_from(
        f"{count}{joined([group[0].value for group in groups])}.", [group[0] for group in groups]
    )
