"""`learn`: train, try on held-out photos, and store the result in one transaction."""

from dataclasses import dataclass

import numpy as np

from veduta.errors import VedutaError
from veduta.heritage.model.examples import Example
from veduta.heritage.model.features import photo_tokens
from veduta.heritage.model.gathering import gather_training_set, read_examples, read_graph
from veduta.heritage.model.saved import Arrays, trained
from veduta.heritage.model.tokens import encode
from veduta.heritage.model.training import Trainer
from veduta.heritage.model.training_set import TrainingSet
from veduta.heritage.recognise.cached_descriptors import photo_descriptors, trim_descriptors
from veduta.heritage.recognise.calibration import Figures, HeldOut, fit_calibration, measure
from veduta.heritage.recognise.evidence import KINDS, TRAINED_KINDS
from veduta.heritage.recognise.folds import held_out_rows
from veduta.heritage.recognise.loading import build_recogniser, name_photos
from veduta.heritage.recognise.suggestions import MOST_EXAMINED, save_suggestions, worth_examining
from veduta.heritage.recognise.validation import CrossValidation, SearchFigures
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.learned import clear_codes, load_part, save_codes, save_part
from veduta.store.listing import some_photo_ids
from veduta.store.suggestions import clear_suggestions


@dataclass(frozen=True)
class Learned:
    """What was taught, and how well. Figures are None where no photo could be held out."""

    photos: int  # that show an entity
    entities: int
    refusals: int
    captions: int
    facts: int
    derived: int  # restored and generated pictures
    held_out: int
    before: Figures | None  # the frozen encoders
    after: Figures | None  # the new model
    kept: bool  # false when it recognised worse: then the earlier model stays in use
    weights: dict[str, float]  # of each kind of evidence, in the model that is now in use
    search: SearchFigures | None
    suggestions: int


def learn(store: Store, progress: Progress = silent, seed: int = 0) -> Learned:
    """The same library and seed give the same model."""
    examples = read_examples(store)
    pictured = {each for example in examples for each in example.shown}
    graph = read_graph(store, pictured)
    data = gather_training_set(store, examples, progress)
    if data is None and not len(graph.triples):
        raise VedutaError(
            "There is nothing to learn from: no photo has an entity or a caption. "
            "Name some with `veduta edit`, or `veduta add --metadata FILE --entity-column NAME`."
        )
    trainer, validation, model = Trainer(graph, seed, progress), CrossValidation(), None
    if data is not None:
        validation = _cross_validate(store, examples, data, trainer, progress)
        model = trainer.train(data, np.arange(len(data.examples)), "Training on all photos")

    before = after = None
    if validation.naming:
        before, after = (
            measure(_frozen(validation.naming), fitted=False),
            measure(validation.naming, fitted=True),
        )
    kept = before is None or after is None or after.accuracy >= before.accuracy
    if kept:
        saved = (model or {}) | vars(fit_calibration(validation.naming))
    else:
        # With no earlier network, the held-out photos still calibrate the frozen encoders.
        calibrated = vars(fit_calibration(_frozen(validation.naming), reweigh=False))
        saved = trained(load_part(store, "recognition")) or calibrated
    # Search has its own trial, and so its own copy of the network.
    search, search_part = validation.search_figures(), None
    if model and search and search.kept:
        search_part = {name: each for name, each in model.items() if not name.startswith("entity_")}
    suggestions = _apply(store, examples, saved, search_part, trainer.graph_arrays(), progress)

    return Learned(
        photos=sum(bool(example.shown) for example in examples),
        entities=len(pictured),
        refusals=sum(len(example.refused) for example in examples),
        captions=len(data.texts) if data else 0,
        facts=len(graph.triples),
        derived=len(data.derived) if data else 0,
        held_out=len(validation.naming),
        before=before,
        after=after,
        kept=kept,
        weights={
            kind: round(float(weight), 2) if trained(saved) or kind not in TRAINED_KINDS else 0
            for kind, weight in zip(KINDS, saved["weights"], strict=True)
        },
        search=search,
        suggestions=suggestions,
    )


def _cross_validate(
    store: Store, examples: list[Example], data: TrainingSet, trainer: Trainer, progress: Progress
) -> CrossValidation:
    ids = [example.photo_id for example in examples]
    described = dict(zip(ids, photo_descriptors(store, ids, progress), strict=True))
    validation = CrossValidation()
    folds = held_out_rows(data.examples, data.embeddings, trainer.seed)
    for number, rows in enumerate(folds, 1):
        taught = np.setdiff1d(np.arange(len(data.examples)), rows)
        model = trainer.train(data, taught, f"Trial {number} of {len(folds)}")
        validation.add(model, data, rows, examples, described)
    return validation


def _frozen(held_out: list[HeldOut]) -> list[HeldOut]:
    return [(evidence.lacking(TRAINED_KINDS), shown) for evidence, shown in held_out]


def _apply(
    store: Store,
    examples: list[Example],
    saved: Arrays,
    search: Arrays | None,
    graph: Arrays | None,
    progress: Progress,
) -> int:
    """Work out what follows from the model, then switch to it all at once. Counts the suggestions."""
    examined, namings = [], []
    if any(example.shown for example in examples):
        recogniser = build_recogniser(store, examples, saved, progress)
        examined = worth_examining(store, recogniser.gallery)
        namings = list(name_photos(store, recogniser, examined, progress, keep=True))
    needed = sorted({*examined, *(example.photo_id for example in examples)})
    coded = needed or some_photo_ids(store, MOST_EXAMINED)
    codes = encode(search, photo_tokens(store, coded, progress)) if search else None
    with store.transaction():
        save_part(store, "recognition", saved)
        save_part(store, "search", search)
        save_part(store, "graph", graph)
        clear_codes(store)
        if codes is not None:
            save_codes(store, coded, codes)
        clear_suggestions(store)
        count = save_suggestions(store, examined, namings)
    trim_descriptors(store, needed)
    return count
