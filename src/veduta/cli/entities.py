"""Looking at the knowledge graph."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from veduta.cli.output import Json, emit, library_of

if TYPE_CHECKING:
    from veduta import Entity

app = typer.Typer()


@app.command()
def entities(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="Show the facts of those with these words in a name.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="Only this category, such as museum.")] = None,
    as_json: Json = False,
) -> None:
    """List the buildings, places and people that the library knows."""
    found = library_of(context).entities(name, category=category)
    lines = [line for entity in found for line in _lines(entity, with_facts=name is not None)]
    emit(found, as_json, lines or ["No entities."])


def _lines(entity: "Entity", with_facts: bool) -> Iterator[str]:
    place = f"{entity.latitude:.5f}, {entity.longitude:.5f}" if entity.position else None
    counts = f"photos: {entity.photos}, facts: {len(entity.facts)}"
    yield f"#{entity.id:<5} {entity.name}  ({'; '.join(filter(None, (entity.category, place, counts)))})"
    if with_facts:
        if entity.other_names:
            yield f"       also called: {'; '.join(entity.other_names)}"
        for fact in entity.facts:
            yield f"       {fact.relation}: {shorten(fact.object, 300)}  [{Path(fact.source).name}]"
