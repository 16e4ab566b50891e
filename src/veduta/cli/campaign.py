"""The campaign command."""

from pathlib import Path
from typing import Annotated

import typer

from veduta.cli.options import Certificate
from veduta.cli.output import Json, emit, finish, library_of, progress_bar

app = typer.Typer()


@app.command()
def campaign(
    context: typer.Context,
    entities: Annotated[list[str], typer.Argument(metavar="ENTITY...", help="The places to promote.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing there is overwritten.")],
    settings: Annotated[
        Path | None,
        typer.Option(metavar="TOML", help="Logo, colours, font, headlines, translations, your own rights."),
    ] = None,
    style: Annotated[str | None, typer.Option(metavar="NAME", help="A style from `style list`.")] = None,
    prompt: Annotated[
        str | None, typer.Option(metavar="WORDS", help='The light, such as "at sunset". Default: sunny.')
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another sky.")] = 0,
    strength: Annotated[
        float, typer.Option(metavar="0..2", help="Scales the change of light and colour.")
    ] = 1.0,
    film: Annotated[bool, typer.Option(help="Also make a short MP4.")] = True,
    certificate: Certificate = None,
    as_json: Json = False,
) -> None:
    """Make a square, story, banner, poster, film and post text for each entity, and a preview page."""
    with progress_bar() as progress:
        made = library_of(context).campaign(
            entities,
            out=out,
            settings=settings,
            style=style,
            prompt=prompt,
            seed=seed,
            strength=strength,
            film=film,
            certificate=certificate,
            progress=progress,
        )
    emit(made.files, as_json, map(str, made.files))
    finish(made.failed, bool(made.posts))
