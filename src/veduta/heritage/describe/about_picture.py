"""A question on one picture goes to its record, to the graph, or to the model that looks at it.

Only what is plainly about the look of the picture goes to the model, which would answer anything.
"""

import re
from dataclasses import replace
from pathlib import Path

from veduta.errors import VedutaError
from veduta.heritage.describe.answers import Answer, Source
from veduta.heritage.describe.looking import seen_in
from veduta.heritage.describe.questions.about_photos import photo_source
from veduta.heritage.describe.questions.answering import answer_question
from veduta.heritage.describe.questions.claims import Claims
from veduta.heritage.describe.questions.vocabulary import MEANINGS, plain_words
from veduta.heritage.describe.questions.wording import closed, joined
from veduta.heritage.describe.subjects import Subject, subject_of
from veduta.pictures import PictureError, checksum
from veduta.pretrained.vlm import VISION_LANGUAGE_MODEL
from veduta.store.checksums import checksum_of
from veduta.store.database import Store
from veduta.store.entities import list_entities
from veduta.store.photos import Photo

_PHOTO = "(?:photo|photograph|picture|image|scene|shot)"
_PICTURE = rf"(?:(?:this|the|that) )?{_PHOTO}"
_SHOWN = "(?:shown|seen|pictured|depicted)"
_IN_PICTURE = re.compile(
    rf"\b(?:{_SHOWN} )?(?:in|on|from) (?:this|the|that) {_PHOTO}\b|\b{_SHOWN}(?: here)?\b", re.IGNORECASE
)
_THING = r"(?:building|place|landmark|monument|structure|site|hall|house|church|college|tower)"
_NAME = re.compile(
    rf"(?:what|which)(?: s| is)?(?: the name of)?(?: (?:this|that|the))?(?: {_THING})?(?: (?:is|does|do|am))?"
    rf"(?: (?:this|that|it|we|i|in|{_PICTURE}))*(?: (?:called|named|{_SHOWN}|show|of|see|looking at))?"
    rf"(?: (?:here|in {_PICTURE}))?|(?:identify|name) (?:this|the) {_THING}.*"
)
_WHEN = "(?:when|how old|(?:in |from )?(?:what|which) (?:year|decade|date))"
_RECORD = {
    "date": rf"{_WHEN} \w+ (?:it|this|that|{_PICTURE}) (?:taken|shot|photographed)"
    rf"|{_WHEN} \w+ {_PICTURE}(?: made| from| date from)?|what (?:is|s) the (?:date|year) of {_PICTURE}",
    "creator": rf"who (?:took|shot|photographed) (?:it|this|that|{_PICTURE})|who made {_PICTURE}"
    r"|who .*photographer.*",
    "rights": r".*\b(?:copyright|rights|licen[cs]ed?)\b.*",
    "title": rf"what (?:is|s) (?:the|its) (?:title|caption)(?: of {_PICTURE})?",
}
_WHERE_TAKEN = re.compile(r"where .*\b(?:taken|shot|photographed)")
_LOOKS = re.compile(
    r"\b(?:visible|see|seen|colors?|weather|season|time of day|day or night|foreground|background|wearing"
    r"|holding|doing|happening|going on|looks? like|sky|indoors|outdoors|black and white|shape)\b|^describe"
)
_PRESENT = re.compile(
    r"(?:is|are|does|do|how many(?: \w+){1,3}? (?:are|is|can|does|do)|what(?: \w+){0,3}? (?:is|are|s))\b"
)
_SIGHTS = re.compile(
    r"\b(?:people|persons?|anyone|anybody|m[ae]n|wom[ae]n|child|children|crowd|trees?|grass|lawn|flowers?"
    r"|plants?|snow|snowing|rain|raining|sunny|cloudy|clouds?|night|daytime|winter|summer|water|lake|river"
    r"|cars?|vehicles?|bicycles?|trains?|boats?|animals?|horses?|dogs?|cats?|birds?|windows?|doors?|roof"
    r"|towers?|chimneys?|columns?|dome|stairs|steps|porch|fence|flags?|road|path|floors|stories|made of"
    r"|material|objects?|drink|food)\b"
)
_UNSEEN = re.compile(
    r"^(?:who|whose|when|why)\b|\b(?:names?|named|called|live[sd]?|work(?:s|ed)?|visits?|study|use[sd]?"
    r"|own(?:s|ed)?|years?|how old|age|weigh|country|city|town|today|tomorrow|now|usually|allowed|famous"
    r"|how tall|how high|originally|before|after)\b"
)
_RECORDED = ("architect", "builder", "cost", "end", "founder", "capacity", "namesake")


def answer_about_picture(store: Store, question: str, picture: Path | Photo, model: str | None) -> Answer:
    if isinstance(picture, Photo):
        path = picture.thumbnail if picture.offline or not picture.path.is_file() else picture.path
        digest = checksum_of(store, picture.id) or checksum(path)
    else:
        path, digest = picture, checksum(picture)
    try:
        return _answer(store, question, path, subject_of(store, path, digest), model or VISION_LANGUAGE_MODEL)
    except PictureError as error:
        raise VedutaError(f"{path}: {error}") from error


def _answer(store: Store, question: str, path: Path, subject: Subject, model: str) -> Answer:
    said = " ".join(plain_words(question))
    for field, pattern in _RECORD.items():
        if re.fullmatch(pattern, said):
            return _from_record(subject.photo, field)
    asks_name = bool(_NAME.fullmatch(said))
    if asks_name and subject.entities:
        return _named(subject)
    answer = Answer(None, note="The library does not recognise what the picture shows.")
    if subject.entities and not _LOOKS.search(said):
        answer = _from_graph(store, "Where is it?" if _WHERE_TAKEN.fullmatch(said) else question, subject)
    asks_what_it_is = asks_name and not re.search(f"{_THING}|name|called", said)
    if answer.answer or not (_is_about_looks(said) or asks_what_it_is):
        return answer
    seen = seen_in(path, question, model, [entity.name for entity in subject.entities])
    if not seen:
        return Answer(
            None, note="The model's reply held only names or dates that the library cannot confirm."
        )
    source = Source(
        "A model's reading of the picture",
        model,
        photo=subject.photo.id if subject.photo else None,
        path=path,
    )
    return Answer(seen, [source], f"This is what {model} sees in the picture, and no record.", machine=True)


def _is_about_looks(said: str) -> bool:
    if _UNSEEN.search(said) or any(MEANINGS[name].asks.search(said) for name in _RECORDED):
        return False
    points_at_picture = re.search(
        rf"\b(?:in|on|does) {_PICTURE}|\b(?:is|are) there\b|^is (?:this|it) an? ", said
    )
    return bool(_LOOKS.search(said) or (_PRESENT.match(said) and (_SIGHTS.search(said) or points_at_picture)))


def _from_record(photo: Photo | None, field: str) -> Answer:
    value = (photo.date and photo.date.text if field == "date" else getattr(photo, field)) if photo else None
    if not (photo and value):
        return Answer(None, note=f"The library records no {field} for this picture.")
    return Answer(closed(value), [photo_source(photo)])


def _named(subject: Subject) -> Answer:
    sources = [photo_source(subject.photo)] if subject.photo and subject.confidence is None else []
    return _on_trust(Answer(closed(joined([entity.name for entity in subject.entities])), sources), subject)


def _from_graph(store: Store, question: str, subject: Subject) -> Answer:
    claims = Claims(list_entities(store))
    question = re.sub(
        rf"\bthis {_THING}\b", "this building", _IN_PICTURE.sub("", question), flags=re.IGNORECASE
    )
    return _on_trust(answer_question(store, claims, question, subject.entities), subject)


def _on_trust(answer: Answer, subject: Subject) -> Answer:
    """An answer that rests on recognition says so."""
    if subject.confidence is None or answer.answer is None:
        return answer
    name = subject.entities[0].name
    note = f"The picture was recognised as {name}, with confidence {subject.confidence:.2f}."
    return replace(answer, sources=[Source(note, "library", name), *answer.sources], note=note)
