"""Answers about the photographs themselves: how many, the oldest, who took it."""

from collections import Counter

from veduta.heritage.describe.answers import Answer, Source, Unanswerable
from veduta.heritage.describe.questions.claims import Claims
from veduta.heritage.describe.questions.parsing import Question
from veduta.heritage.describe.questions.selection import Selection, years_meant
from veduta.heritage.describe.questions.vocabulary import plain_words, stem
from veduta.heritage.describe.questions.wording import MOST_LISTED, joined
from veduta.store.conditions import NOT_GENERATED, showing
from veduta.store.database import Store
from veduta.store.entities import Entity
from veduta.store.links import has_links
from veduta.store.listing import photos_where
from veduta.store.photos import Photo
from veduta.text import counted

_SHOWN = 5


def answer_about_photos(store: Store, question: Question, claims: Claims, given: list[Entity]) -> Answer:
    selection = Selection(question, claims, given)
    selection.by_facts()
    asked = {meaning.name for meaning in selection.meanings}
    if not selection.entities or asked - {"start", "maker", "standing"}:
        raise Unanswerable("Nothing in the library fits that.")
    is_of_some = selection.subjects or selection.is_narrowed or question.has("kind")
    photos = _photos(store, selection.entities if is_of_some else None)
    photos = _with_words(question, _in_period(question, photos))
    subject = " of " + joined([entity.name for entity in selection.entities]) if is_of_some else ""
    if question.has("most"):
        return _most_photographed(photos, selection.entities)
    head = question.all("thing", "kind", "photo")[0]
    if head.role != "photo" and not question.has("first", "last") and not selection.subjects:
        names = sorted(
            {name for photo in photos for name in photo.entities} & {e.name for e in selection.entities}
        )
        text = f"{len(names)}." if question.asks == "count" else f"{joined(names)}."
        return _answer(text, photos)
    if question.has("first", "last"):
        return _first_or_last(question, photos, subject)
    if question.asks == "count":
        is_known = photos or (selection.subjects and not question.has("word") and has_links(store))
        if is_known:
            text = f"{counted(len(photos), 'photo')}{subject}."
            return Answer(text, [photo_source(p) for p in photos[:MOST_LISTED]] or [Source(text, "library")])
    if question.asks == "who":
        return _answer(
            joined(sorted({p.creator for p in photos if p.creator})), [p for p in photos if p.creator]
        )
    if question.asks == "when":
        photos = sorted((photo for photo in photos if photo.date), key=_middle)
        return _answer(joined(list(dict.fromkeys(photo.date.text for photo in photos if photo.date))), photos)
    if question.asks not in ("which", "whether"):
        raise Unanswerable("The library has no such photo.")
    titles = "; ".join(map(_titled, photos[:_SHOWN])) + "; and others" * (len(photos) > _SHOWN)
    lead = "Yes, " * (question.asks == "whether")
    return _answer(f"{lead}{counted(len(photos), 'photo')}{subject}: {titles}.", photos)


def photo_source(photo: Photo) -> Source:
    return Source(_titled(photo), "library", next(iter(photo.entities), None), photo.id, photo.path)


def _answer(text: str, photos: list[Photo]) -> Answer:
    if not photos:
        raise Unanswerable("The library has no such photo, or does not record that of it.")
    return Answer(text, [photo_source(photo) for photo in photos[:MOST_LISTED]])


def _photos(store: Store, entities: list[Entity] | None) -> list[Photo]:
    """Those that people linked: a suggestion is no fact, and a generated picture no photograph."""
    if entities is None:
        return photos_where(store, NOT_GENERATED)
    return photos_where(store, NOT_GENERATED & showing([entity.id for entity in entities]))


def _in_period(question: Question, photos: list[Photo]) -> list[Photo]:
    """Only those whose whole range lies in it: "1890s" may not be of 1895."""
    for period in question.all("period"):
        low, high = years_meant(period.years, question.word_before(period))
        photos = [p for p in photos if p.date and low <= _ends(p)[0] and _ends(p)[1] <= high]
    if question.has("before", "after") and not question.has("period"):
        raise Unanswerable("Give the time as a year.")
    return photos


def _with_words(question: Question, photos: list[Photo]) -> list[Photo]:
    stems = {stem(question.text(piece)) for piece in question.all("word")}
    if not stems:
        return photos
    said = (" ".join(filter(None, (p.title, p.description, p.creator, *p.keywords))) for p in photos)
    kept = [
        photo for photo, text in zip(photos, said, strict=True) if stems <= set(map(stem, plain_words(text)))
    ]
    if not kept:
        raise Unanswerable(question.complaint)
    return kept


def _first_or_last(question: Question, photos: list[Photo], subject: str) -> Answer:
    is_first = question.has("first")
    dated = sorted((photo for photo in photos if photo.date), key=_middle, reverse=not is_first)
    best = [photo for photo in dated if _middle(photo) == _middle(dated[0])]
    if question.asks == "who":
        best = [photo for photo in best if photo.creator]
        return _answer(joined(sorted({photo.creator or "" for photo in best})), best)
    shown = {
        photo.id: f", of {joined(photo.entities)}" if photo.entities and not subject else "" for photo in best
    }
    titles = "; ".join(f"{_titled(photo)}{shown[photo.id]}, {photo.path.name}" for photo in best[:_SHOWN])
    answer = _answer(f"The {'oldest' if is_first else 'latest'} dated photo{subject}: {titles}.", best)
    undated = len(photos) - len(dated)
    return Answer(answer.answer, answer.sources, f"Photos with no date: {undated}." if undated else None)


def _most_photographed(photos: list[Photo], entities: list[Entity]) -> Answer:
    names = {entity.name for entity in entities}
    counts = Counter(name for photo in photos for name in photo.entities if name in names)
    most = max(counts.values(), default=0)
    top = [name for name, count in counts.items() if count == most]
    return _answer(
        f"{joined(top)}, with {counted(most, 'photo')}.", [p for p in photos if set(top) & set(p.entities)]
    )


def _ends(photo: Photo) -> tuple[int, int]:
    first, last = (photo.date.earliest, photo.date.latest) if photo.date else (None, None)
    return int((first or "0000")[:4]), int((last or "9999")[:4])


def _middle(photo: Photo) -> int:
    """Twice the middle day, so that "19th century" does not count as older than 1820."""
    ends = (photo.date.earliest, photo.date.latest) if photo.date else ()
    days = [int(day.replace("-", "")) for day in ends if day]
    return days[0] + days[-1] if days else 0


def _titled(photo: Photo) -> str:
    title = f'"{photo.title}"' if photo.title else photo.path.name
    return f"{title} ({photo.date.text})" if photo.date else title
