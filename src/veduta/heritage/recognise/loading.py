"""A library's recogniser: its examples as they stand, and whatever `learn` has added."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from veduta.heritage.model.examples import Example, middle_year
from veduta.heritage.model.features import photo_tokens
from veduta.heritage.model.gathering import read_examples
from veduta.heritage.model.saved import Arrays, trained
from veduta.heritage.model.tokens import CHUNK, encode
from veduta.heritage.recognise.cached_descriptors import photo_descriptors
from veduta.heritage.recognise.calibration import Calibration
from veduta.heritage.recognise.evidence import Gallery
from veduta.heritage.recognise.recogniser import Naming, Recogniser
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.facts import entity_names
from veduta.store.learned import load_part, part_digest
from veduta.store.links import refused_for
from veduta.store.photos import get_photos

_latest: dict[object, Recogniser] = {}


def build_recogniser(
    store: Store, examples: list[Example], saved: Arrays | None, progress: Progress
) -> Recogniser:
    """`saved` holds a calibration, and the network unless that was found worse than the frozen encoders."""
    described = photo_descriptors(store, [example.photo_id for example in examples], progress)
    gallery = Gallery(examples, described, trained(saved))
    calibration = Calibration(saved["weights"], saved["gate"]) if saved else Calibration()
    return Recogniser(gallery, calibration, store.model, entity_names(store, gallery.members))


def current_recogniser(store: Store, progress: Progress = silent) -> Recogniser | None:
    """None while no photo has an entity. The last gallery is kept until the links or the model change."""
    examples = read_examples(store)
    if not any(example.shown for example in examples):
        return None
    state = (store, store.model, part_digest(store, "recognition"), tuple(examples))
    if kept := _latest.get(state):  # its entities may have been renamed since
        return replace(kept, names=entity_names(store, kept.gallery.members))
    recogniser = build_recogniser(store, examples, load_part(store, "recognition"), progress)
    _latest.clear()
    _latest[state] = recogniser
    return recogniser


def name_photos(
    store: Store,
    recogniser: Recogniser,
    photo_ids: Sequence[str],
    progress: Progress = silent,
    keep: bool = False,
) -> Iterator[Naming]:
    """Photos of the library, with their dates as evidence; never a name that was refused for one."""
    model = recogniser.gallery.model
    for start in range(0, len(photo_ids), CHUNK):
        progress("Naming photos", start, len(photo_ids))
        ids = photo_ids[start : start + CHUNK]
        described = photo_descriptors(store, ids, keep=keep)
        codes = list(encode(model, photo_tokens(store, ids))) if model else [None] * len(ids)
        for photo, descriptors, code in zip(get_photos(store, ids), described, codes, strict=True):
            year = middle_year(photo.date.earliest, photo.date.latest) if photo.date else None
            yield recogniser.name(descriptors, code, year, refused_for(store, photo.id))
