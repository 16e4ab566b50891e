"""Looking at the knowledge graph, and closing or removing what is in it."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from veduta.cli.options import EntityName
from veduta.cli.output import Json, emit, library_of

if TYPE_CHECKING:
    from veduta import Entity

app = typer.Typer()
entity_app = typer.Typer(no_args_is_help=True, help="Make an entity private or public, or remove it.")
app.add_typer(entity_app, name="entity")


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


@entity_app.command()
def private(context: typer.Context, entity: EntityName, as_json: Json = False) -> None:
    """Keep an entity's name and facts out of everything that is published."""
    changed = library_of(context).set_entity_private(entity, True)
    emit(
        changed, as_json, [f"{changed.name} is private. Its public photos lose only the words that name it."]
    )


@entity_app.command()
def public(context: typer.Context, entity: EntityName, as_json: Json = False) -> None:
    """Let an entity be published, whatever its sources have said."""
    changed = library_of(context).set_entity_private(entity, False)
    emit(changed, as_json, [f"{changed.name} is public."])


@entity_app.command()
def remove(
    context: typer.Context,
    entities: Annotated[list[str], typer.Argument(help="Names, or numbers as '#12'.")],
    as_json: Json = False,
) -> None:
    """Forget entities, with their facts and links. Their photos stay."""
    removed = library_of(context).remove_entities(entities)
    emit(removed, as_json, (f"Removed #{each.id} {each.name}" for each in removed))


def _lines(entity: "Entity", with_facts: bool) -> Iterator[str]:
    place = f"{entity.latitude:.5f}, {entity.longitude:.5f}" if entity.position else None
    counts = f"photos: {entity.photos}, facts: {len(entity.facts)}"
    counts += f"; private: {entity.private_reason}" if entity.private else ""
    yield f"#{entity.id:<5} {entity.name}  ({'; '.join(filter(None, (entity.category, place, counts)))})"
    if with_facts:
        if entity.other_names:
            yield f"       also called: {'; '.join(entity.other_names)}"
        for fact in entity.facts:
            yield f"       {fact.relation}: {shorten(fact.object, 300)}  [{Path(fact.source).name}]"
