"""The studio."""

from contextlib import suppress
from typing import Annotated

import typer

from veduta.cli.options import NoTiles, Tiles
from veduta.cli.output import library_of, say
from veduta.publish.options import MAP_TILES

app = typer.Typer()


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, typer.Option(help="Any address but a loopback one requires a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="VEDUTA_TOKEN", help="Default: a new random one, where one is required."),
    ] = None,
    map_tiles: Tiles = MAP_TILES,
    no_map_tiles: NoTiles = False,
    browser: Annotated[bool, typer.Option("--open", help="Open the studio in the browser.")] = False,
) -> None:
    """Run the studio: the whole library in a browser."""
    from veduta.web.server import Server

    server = Server(library_of(context), host, port, token, None if no_map_tiles else map_tiles)
    address = f"{server.address}?token={server.token}" if server.token else server.address
    print(f"The studio is at {address}", flush=True)
    if server.token:
        say("Whoever has this address can read and change the library, and the connection is not encrypted.")
    say("Stop it with Ctrl-C.")
    if browser:
        typer.launch(address)
    with suppress(KeyboardInterrupt):
        server.run()
