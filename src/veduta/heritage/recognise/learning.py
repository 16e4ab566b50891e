"""`learn`: train, try on held-out photos, and store the result in one transaction."""

from dataclasses import dataclass

import numpy as np

from veduta.errors import VedutaError
from veduta.heritage.model.examples import Example, read_examples
from veduta.heritage.model.graph import read_graph
from veduta.heritage.model.saved import Arrays, load_part, save_part, trained
from veduta.heritage.model.tokens import encode, library_grids
from veduta.heritage.model.training import Trainer
from veduta.heritage.model.training_set import Lessons, gather_lessons
from veduta.heritage.recognise.calibration import Figures, Trial, fit_weighing, measure
from veduta.heritage.recognise.descriptors import library_sketches, trim_sketches
from veduta.heritage.recognise.evidence import KINDS, TRAINED_KINDS
from veduta.heritage.recognise.folds import held_out_rows
from veduta.heritage.recognise.recogniser import Recogniser
from veduta.heritage.recognise.suggestions import MOST_EXAMINED, save_codes, save_suggestions, worth_examining
from veduta.heritage.recognise.validation import SearchFigures, Trials
from veduta.progress import Progress, silent
from veduta.store.database import Store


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
    lessons = gather_lessons(store, examples, progress)
    if lessons is None and not len(graph.triples):
        raise VedutaError(
            "There is nothing to learn from: no photo has an entity or a caption. "
            "Name some with `veduta edit`, or `veduta add --metadata FILE --entity-column NAME`."
        )
    trainer, trials, model = Trainer(graph, seed, progress), Trials(), None
    if lessons is not None:
        trials = _cross_validate(store, examples, lessons, trainer, progress)
        model = trainer.train(lessons, np.arange(len(lessons.examples)), "Training on all photos")

    before = after = None
    if trials.naming:
        before, after = measure(_frozen(trials.naming), fitted=False), measure(trials.naming, fitted=True)
    kept = before is None or after is None or after.accuracy >= before.accuracy
    if kept:
        saved = (model or {}) | vars(fit_weighing(trials.naming))
    else:
        # With no earlier network, the held-out photos still calibrate the frozen encoders.
        calibrated = vars(fit_weighing(_frozen(trials.naming), reweigh=False))
        saved = trained(load_part(store, "recognition")) or calibrated
    # Search has its own trial, and so its own copy of the network.
    search, search_part = trials.search_figures(), None
    if model and search and search.kept:
        search_part = {name: each for name, each in model.items() if not name.startswith("entity_")}
    suggestions = _apply(store, examples, saved, search_part, trainer.graph_arrays(), progress)

    return Learned(
        photos=sum(bool(example.shown) for example in examples),
        entities=len(pictured),
        refusals=sum(len(example.refused) for example in examples),
        captions=len(lessons.texts) if lessons else 0,
        facts=len(graph.triples),
        derived=len(lessons.derived) if lessons else 0,
        held_out=len(trials.naming),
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
    store: Store, examples: list[Example], lessons: Lessons, trainer: Trainer, progress: Progress
) -> Trials:
    ids = [example.photo_id for example in examples]
    sketches, trials = dict(zip(ids, library_sketches(store, ids, progress), strict=True)), Trials()
    folds = held_out_rows(lessons.examples, lessons.meaning, trainer.seed)
    for number, rows in enumerate(folds, 1):
        taught = np.setdiff1d(np.arange(len(lessons.examples)), rows)
        model = trainer.train(lessons, taught, f"Trial {number} of {len(folds)}")
        trials.add(model, lessons, rows, examples, sketches)
    return trials


def _frozen(trials: list[Trial]) -> list[Trial]:
    return [(evidence.lacking(TRAINED_KINDS), shown) for evidence, shown in trials]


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
        recogniser = Recogniser(store, examples, saved, progress)
        examined = worth_examining(recogniser)
        namings = list(recogniser.name_photos(examined, progress, keep=True))
    needed = sorted({*examined, *(example.photo_id for example in examples)})
    coded = needed or [row[0] for row in store.db.execute("SELECT id FROM photos LIMIT ?", (MOST_EXAMINED,))]
    codes = encode(search, library_grids(store, coded, progress)) if search else None
    with store.transaction() as db:
        save_part(store, "recognition", saved)
        save_part(store, "search", search)
        save_part(store, "graph", graph)
        db.execute("DELETE FROM photo_codes")
        if codes is not None:
            save_codes(store, coded, codes)
        db.execute("DELETE FROM suggestions")
        count = save_suggestions(store, examined, namings)
    trim_sketches(store, needed)
    return count
