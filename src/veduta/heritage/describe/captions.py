"""Captions: what a model sees, put between the name, date and facts that the library has.

The model is told nothing about the place, so it has nothing to garble; the two are joined afterwards.
"""

import hashlib
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from veduta.heritage.describe.looking import CAPTION_PROMPT, visible
from veduta.heritage.describe.questions.claims import NOTE, Claim, Claims
from veduta.heritage.describe.questions.vocabulary import MEANINGS
from veduta.heritage.describe.questions.wording import joined, stated
from veduta.heritage.describe.subjects import Subject, subject_of
from veduta.pictures import PictureError, cause_of, checksum, find_pictures
from veduta.pretrained.vlm import VISION_LANGUAGE_MODEL
from veduta.progress import Progress, silent, track
from veduta.readers.names import without_brackets
from veduta.results import Batch, Failure
from veduta.store.database import Store
from veduta.store.entities import Entity
from veduta.workers import run_batches

ALT_LENGTH = 125  # characters, as accessibility guides advise
MOST_FACTS = 2
_WORTH_TELLING = ("architect", "start", "style", "maker", "end", "builder", "whole", "founding", "material")
_MEDIUM = re.compile(r"^(?:(?:An?|The|This) (?:image|picture|photo|photograph) (?:of|shows|depicts|is of) )")


@dataclass(frozen=True)
class CaptionFact:
    entity: str
    relation: str
    object: str
    source: str


@dataclass(frozen=True)
class Caption:
    path: Path
    caption: str
    facts: list[CaptionFact]  # those that the caption states
    alt: str  # for screen readers
    entities: list[str]
    confidence: float | None  # where the entity was recognised, and not given by people
    date: str | None
    catalogued: str | None  # the cataloguer's description or title, which this caption never replaces
    model: str
    machine: bool = True


def caption_pictures(
    store: Store,
    paths: Sequence[Path],
    *,
    model: str | None = None,
    ray: str | None = None,
    progress: Progress = silent,
) -> Batch[Caption]:
    """Nothing is written to a photo's record. What the model saw is cached, so a stopped run resumes."""
    model = model or VISION_LANGUAGE_MODEL
    found = find_pictures(paths)
    batch: Batch[Caption] = Batch([], list(found.failed))
    checksums = {}
    for path in found.results:
        try:
            checksums[path] = checksum(path)
        except OSError as error:
            batch.failed.append(Failure(path, cause_of(error)))
    outcomes: dict[str, str | Failure | None] = {
        each: _recalled(store, each, model) for each in checksums.values()
    }
    waiting = {each: path.resolve() for path, each in checksums.items() if outcomes[each] is None}
    replies = run_batches(partial(visible, model=model), list(waiting.values()), ray=ray)
    for path in track([path for path in found.results if path in checksums], "Captioning", progress):
        digest = checksums[path]
        if outcomes[digest] is None:
            outcomes[digest] = next(replies)
        if isinstance(reply := outcomes[digest] or "", Failure):
            batch.failed.append(Failure(path, reply.reason))
            continue
        _remember(store, digest, model, reply)
        try:
            batch.results.append(_caption(path, reply, subject_of(store, path, digest), model))
        except PictureError as error:
            batch.failed.append(Failure(path, str(error)))
    return batch


def _caption(path: Path, seen: str, subject: Subject, model: str) -> Caption:
    photo, names = subject.photo, [entity.name for entity in subject.entities]
    date = photo.date.text if photo and photo.date else None
    named = joined(names) if subject.confidence is None else f"Probably {joined(names)}"
    heading = ", ".join(filter(None, (named, date and re.sub(r"(?<=\d)T\d\d:.*", "", date))))
    heading += "." * bool(heading and not heading.endswith("."))
    told = _facts(subject.entities)
    caption = " ".join(filter(None, (heading, seen, _as_one([sentence for sentence, _ in told], names))))
    scene = _MEDIUM.sub("", seen)
    alt = (
        f"{named}: {scene[:1].lower()}{scene[1:]}"
        if named and scene
        else named or scene[:1].upper() + scene[1:]
    )
    return Caption(
        path,
        caption or "A picture that could not be described.",
        [
            CaptionFact(c.entity.name, c.relation, c.value, c.source.source)
            for _, claims in told
            for c in claims
        ],
        textwrap.shorten(alt, ALT_LENGTH, placeholder="…"),
        names,
        subject.confidence,
        date,
        (photo.description or photo.title) if photo else None,
        model,
    )


def _facts(entities: list[Entity]) -> list[tuple[str, list[Claim]]]:
    """The most telling facts that are short enough, each as a sentence."""
    claims = Claims(entities)
    told: list[tuple[str, list[Claim]]] = []
    for name in _WORTH_TELLING:
        for entity in entities:
            said = claims.of(entity, MEANINGS[name])
            said = said[:1] if name == "start" else said  # later years are additions
            is_new = not any(claim.source == each.source for claim in said for _, old in told for each in old)
            if said and is_new and said[0].grade < NOTE and sum(len(claim.value) for claim in said) < 80:
                told.append((stated(said, MEANINGS[name]), said))
    return told[:MOST_FACTS]


def _as_one(sentences: list[str], names: list[str]) -> str:
    """Two facts of one entity share their subject, which needs no brackets after the heading."""
    for name in names:
        if all(sentence.startswith(f"{name} ") for sentence in sentences) and sentences:
            said = [sentence.removeprefix(name) for sentence in sentences]
            return without_brackets(name) + " and".join([*(each[:-1] for each in said[:-1]), said[-1]])
    return " ".join(sentences)


def _cache_file(store: Store, digest: str, model: str) -> Path:
    asked = hashlib.sha256(f"{model} {CAPTION_PROMPT}".encode()).hexdigest()[:16]
    return store.cache / "captions" / f"{digest}.{asked}"


def _recalled(store: Store, digest: str, model: str) -> str | None:
    file = _cache_file(store, digest, model)
    text = file.read_text(encoding="utf-8") if file.is_file() else ""
    return text.strip() if text.endswith("\n") else None  # a write that was cut short lacks its line end


def _remember(store: Store, digest: str, model: str, seen: str) -> None:
    if store.exists:
        file = _cache_file(store, digest, model)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{seen}\n", encoding="utf-8")
