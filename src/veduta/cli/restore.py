"""The restore command."""

from pathlib import Path
from typing import Annotated

import typer

from veduta.cli.options import Certificate, Ray
from veduta.cli.output import Json, emit, finish, library_of, progress_bar, say

app = typer.Typer()


@app.command()
def restore(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing there is overwritten.")],
    pictures: Annotated[
        list[Path] | None, typer.Argument(metavar="[PICTURE]...", help="Files or folders.", readable=False)
    ] = None,
    entity: Annotated[
        str | None, typer.Option(metavar="NAME", help="Restore the library's photos of this entity.")
    ] = None,
    scale: Annotated[int, typer.Option(metavar="1|2|4", help="How many times to enlarge.")] = 1,
    strength: Annotated[
        float, typer.Option(metavar="0..1", help="Blend with the original: 0 leaves it as it is.")
    ] = 1.0,
    tone: Annotated[
        str, typer.Option(metavar="keep|neutral", help="Keep a print's own tone, or make every picture grey.")
    ] = "keep",
    certificate: Certificate = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Restore faded, grainy, scratched or small pictures. Run it again to resume a batch."""
    with progress_bar() as progress:
        batch = library_of(context).restore(
            pictures or [],
            out,
            entity=entity,
            scale=scale,
            strength=strength,
            tone=tone,
            certificate=certificate,
            ray=ray,
            progress=progress,
        )
    lines = (
        f"{each.output}  fidelity {each.fidelity:.2f}" + ("  (done earlier)" if each.resumed else "")
        for each in batch.results
    )
    emit(batch.results, as_json, lines)
    for report in batch.reports:
        say(f"Before and after: {report}")
    finish(batch.failed, bool(batch.results))
