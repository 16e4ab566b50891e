"""The generate and tune commands."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from veduta.cli.options import Certificate
from veduta.cli.output import Json, emit, finish, library_of, progress_bar
from veduta.promotion.request import RADIUS

app = typer.Typer()

Style = Annotated[str | None, typer.Option(metavar="NAME", help="A style made with `veduta style add`.")]
Backbone = Annotated[
    str | None,
    typer.Option(metavar="ID", help="A Stable Diffusion 1.5, 2 or XL checkpoint: hub name or folder."),
]
Radius = Annotated[float, typer.Option(metavar="METRES", help="How much of the map round an entity counts.")]


@app.command()
def generate(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing there is overwritten.")],
    entity: Annotated[
        str | None,
        typer.Argument(metavar="[ENTITY]", help="A name or a description; its best photos are used."),
    ] = None,
    pictures: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="PICTURE", help="A photo or folder to start from. Repeatable.", readable=False
        ),
    ] = None,
    style: Style = None,
    prompt: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help='The light: "sunny", "at sunset", "at night", "in fog".'),
    ] = None,
    period: Annotated[
        str | None, typer.Option(metavar="1920s", help="The look of the library's photos of that time.")
    ] = None,
    count: Annotated[
        int, typer.Option(metavar="N", help="How many to make, of each picture or of the entity.")
    ] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same picture.")] = 0,
    strength: Annotated[
        float, typer.Option(metavar="0..2", help="Scales the change: 0 leaves the photo.")
    ] = 1.0,
    radius: Radius = RADIUS,
    backbone: Backbone = None,
    certificate: Certificate = None,
    as_json: Json = False,
) -> None:
    """Make promotional pictures from real photos, in a light and a style."""
    with progress_bar() as progress:
        batch = library_of(context).generate(
            entity,
            out=out,
            pictures=pictures or [],
            style=style,
            prompt=prompt,
            period=period,
            count=count,
            seed=seed,
            strength=strength,
            radius=radius,
            backbone=backbone,
            certificate=certificate,
            progress=progress,
        )
    emit(batch.results, as_json, (f"{each.output}  {_figures(vars(each.scores))}" for each in batch.results))
    finish(batch.failed, bool(batch.results))


@app.command()
def tune(
    context: typer.Context,
    style: Style = None,
    minutes: Annotated[float, typer.Option(metavar="N", help="How long to train.")] = 5,
    backbone: Backbone = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the order of the photos and the noise.")] = 0,
    radius: Radius = RADIUS,
    as_json: Json = False,
) -> None:
    """Adapt the generator to this library and a style. Run it again to resume, or to go further."""
    with progress_bar() as progress:
        tuned = library_of(context).tune(
            style, minutes=minutes, backbone=backbone, seed=seed, radius=radius, progress=progress
        )
    lines = [
        f"Rewards on {tuned.held_out} held-out photos, after tuning on {tuned.photos} others:",
        f"  before  {_figures(tuned.before, 4)}",
        f"  after   {_figures(tuned.after, 4)}",
        "Kept: generate uses it from now on." if tuned.kept else "Not kept: the total did not rise.",
        f"Plot: {tuned.plot}",
    ]
    emit(tuned, as_json, lines)


def _figures(scores: Mapping[str, float | None], digits: int = 2) -> str:
    return "  ".join(f"{name} {score:.{digits}f}" for name, score in scores.items() if score is not None)
