"""Answers that set entities against each other: the older, the commonest, the nearest."""

from veduta.heritage.describe.answers import Answer, Source, Unanswerable
from veduta.heritage.describe.questions.about_facts import NAMES, PLACE, tally_of, targets_of
from veduta.heritage.describe.questions.binding import BUILDER, START
from veduta.heritage.describe.questions.claims import year_in
from veduta.heritage.describe.questions.selection import Selection
from veduta.heritage.describe.questions.wording import answer_from, joined, listed, stated
from veduta.readers.geometry import metres_between
from veduta.readers.names import name_key

_NEARBY = 150  # metres


def compared(selection: Selection, role: str) -> Answer:
    question, (one, other) = selection.question, selection.subjects
    if question.has("word"):
        raise Unanswerable(question.complaint)
    if role == "same":
        meaning = next(iter(selection.meanings), BUILDER)
        said = [selection.claims.of(entity, meaning) for entity in (one, other)]
        if not all(said):
            raise Unanswerable(f"The library records no {meaning.called} for one of them.")
        shared = set.intersection(*({name_key(claim.value) for claim in each} for each in said))
        return answer_from(f"{'Yes' if shared else 'No'}. " + " ".join(map(stated, said)), said[0] + said[1])
    order = question.all(role)[0]
    order.role = {"before": "first", "after": "last"}.get(role, role)
    selection.by_order(order)
    is_choice = "or" in question.words or question.asks != "whether"
    word = "" if is_choice else "Yes: " if selection.entities == [one] else "No: "
    evidence = [claim for entity in selection.entities for claim in selection.evidence[entity.id]]
    return answer_from(word + listed(selection.entities, selection.evidence), evidence)


def commonest(selection: Selection) -> Answer | None:
    """For "which architect designed the most buildings"."""
    targets = targets_of(selection)
    if len(targets) != 1 or targets[0].holds == "number" or not (groups := tally_of(selection, targets[0])):
        return None
    top = [group for group in groups if len(group) == len(groups[0])]
    text = f"{joined([group[0].value for group in top])}, with {len(top[0])}{' each' * (len(top) > 1)}."
    return answer_from(text, [claim for group in top for claim in group])


def nearest(selection: Selection) -> Answer:
    question, centre = selection.question, next(iter(selection.subjects), None)
    if not centre or not centre.position or question.has("word") or selection.is_narrowed:
        raise Unanswerable("The library has no position to measure from.")
    kinds = question.all("kind")
    pool = kinds[0].entities if kinds else selection.claims.entities.values()
    distances = [
        (metres_between(centre.position, e.position), e) for e in pool if e.position and e.id != centre.id
    ]
    distances.sort(key=lambda pair: pair[0])
    is_one = question.text(question.all("near")[0]).endswith("est")
    found = distances[:1] if is_one else [pair for pair in distances if pair[0] <= _NEARBY][:10]
    if not found or question.asks != "which" or any(m is not PLACE for m in selection.meanings):
        raise Unanswerable(f"The library knows nothing like that near {centre.name}.")
    sources = [
        Source(f"{e.name} is at {e.latitude:.5f}, {e.longitude:.5f}", "library", e.name) for _, e in found
    ]
    return Answer(joined([f"{entity.name} ({metres:.0f} m)" for metres, entity in found]) + ".", sources)


def interval(selection: Selection) -> Answer:
    """For "how many years after X was Y built"."""
    starts = [claim for entity in selection.subjects for claim in selection.claims.of(entity, START)[:1]]
    years = [year for claim in starts if (year := year_in(claim.value))]
    if len(years) != 2 or selection.question.has("word") or set(selection.meanings) - {START}:
        raise Unanswerable("The library has no two dates to compare.")
    said = " ".join(stated([claim], START) for claim in starts)
    return answer_from(f"{abs(years[0] - years[1])} years. {said}", starts)


def same_entity(selection: Selection) -> Answer:
    """For "is X the same building as Y", where both are names of one entity."""
    names = selection.claims.of(selection.subjects[0], NAMES)
    if not names or selection.cues or selection.is_narrowed or selection.question.has("word"):
        raise Unanswerable("It is not clear what is to be compared.")
    return answer_from(f"Yes. {stated(names)}", names)
