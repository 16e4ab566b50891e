"""Learning a place's landmarks, and naming them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from veduta.cli.output import Json, emit, finish, library_of, progress_bar

if TYPE_CHECKING:
    from veduta import Identification, Learned

app = typer.Typer()


@app.command()
def learn(
    context: typer.Context,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same model.")] = 0,
    as_json: Json = False,
) -> None:
    """Learn the library's entities, and suggest them for unlabelled photos."""
    with progress_bar() as progress:
        learned = library_of(context).learn(seed=seed, progress=progress)
    emit(learned, as_json, _learned_lines(learned))


@app.command()
def identify(
    context: typer.Context,
    pictures: Annotated[
        list[Path], typer.Argument(metavar="PICTURE...", help="Files or folders.", readable=False)
    ],
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Write where the model looked, beside the most similar known photo."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where explanations go. Default: ./explained.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Name the entity that each picture shows, or say that it is unknown."""
    folder = out or (Path("explained") if explain else None)
    with progress_bar() as progress:
        batch = library_of(context).identify(pictures, explain=folder, progress=progress)
    emit(batch.results, as_json, [line for each in batch.results for line in _identified_lines(each)])
    finish(batch.failed, bool(batch.results))


@app.command()
def suggestions(
    context: typer.Context,
    entity: Annotated[str | None, typer.Argument(help="Only those for this entity.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="How many to list.")] = None,
    as_json: Json = False,
) -> None:
    """List what unlabelled photos probably show, for you to confirm or reject."""
    found = library_of(context).suggestions(entity, limit=limit)
    lines = [f"{each.photo_id}  {each.confidence:4.0%}  {each.entity}  {each.path}" for each in found]
    advice = "Answer with: veduta edit PHOTO --confirm NAME, or --reject NAME"
    emit(found, as_json, [*lines, advice] if found else ["No open suggestions. `veduta learn` makes them."])


@app.command()
def related(
    context: typer.Context,
    entity: Annotated[str, typer.Argument(help="A name, or a number such as #12.")],
    limit: Annotated[int, typer.Option(min=1, help="How many stated, and how many predicted.")] = 10,
    as_json: Json = False,
) -> None:
    """List the entities related to one: by a fact, or only by the model's prediction."""
    found = library_of(context).related(entity, limit=limit)
    lines = []
    for each in found:
        both = f"; both have {'; '.join(each.in_common[:3])}" if each.in_common else ""
        lines.append(f"{each.entity}  ({each.fact or f'predicted, not a fact{both}'})")
    emit(found, as_json, lines or ["No related entities."])


def _learned_lines(learned: "Learned") -> Iterator[str]:
    yield (
        f"Photos: {learned.photos}, entities: {learned.entities}, refusals: {learned.refusals}, "
        f"captions: {learned.captions}, facts: {learned.facts}, "
        f"restored or generated pictures: {learned.derived}"
    )
    if learned.before and learned.after:
        yield f"{f'On {learned.held_out} held-out photos':<30}  before  after"
        for label, field in (
            ("first candidate right", "accuracy"),
            ("named, and rightly", "named"),
            ("untaught entities given a name", "strangers_named"),
        ):
            before, after = getattr(learned.before, field), getattr(learned.after, field)
            if before is not None:
                yield f"{label:<30}  {before:6.0%}  {after:5.0%}"
        yield "The new model is in use." if learned.kept else "The new model was worse, and is not used."
    else:
        yield "Recognition could not be measured: that takes two different photos of one entity."
    if (search := learned.search) and search.kept:
        yield f"Search by held-out captions: {search.before:.2f} before, {search.after:.2f} after."
    yield f"Suggestions: {learned.suggestions}." + (" See: veduta suggestions" if learned.suggestions else "")


def _identified_lines(result: "Identification") -> Iterator[str]:
    guesses = [f"{each.entity} {each.confidence:.0%}" for each in result.candidates if each.confidence >= 0.1]
    if result.entity:
        answer, guesses = guesses[0], guesses[1:]
    else:
        answer = "unknown"
    yield f"{result.path}: {answer}" + (f"  (perhaps {', '.join(guesses)})" if guesses else "")
    if result.explanation:
        yield f"  {result.explanation}"
