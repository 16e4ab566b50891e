"""Running the studio."""

import re
import secrets
import socket

import uvicorn

from veduta import Library, VedutaError
from veduta.web.app import create_app
from veduta.web.guard import is_loopback


class Server:
    """Holds its port from the start, so `address` can be opened at once. Port 0 takes a free one."""

    def __init__(
        self, library: Library, host: str, port: int, token: str | None, map_tiles: str | None
    ) -> None:
        self.token = token_for(host, token)
        app = create_app(library, token=self.token, map_tiles=map_tiles)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0]
            raise VedutaError(
                f"Cannot listen on {host}, port {port}: {reason}. Try another --port."
            ) from error
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.address = f"http://{name}:{self._socket.getsockname()[1]}/"
        # The application reports its own errors; uvicorn would add a traceback to each.
        config = uvicorn.Config(app, log_level="critical", ws="none", timeout_graceful_shutdown=3)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def token_for(host: str, chosen: str | None) -> str | None:
    """Any address that another machine can reach gets a token, whether or not the user chose one."""
    if chosen and not re.fullmatch(r"[\w.~-]{16,}", chosen, re.ASCII):
        raise VedutaError("A token needs 16 or more letters, digits or hyphens, and nothing else.")
    return chosen or (None if is_loopback(host) else secrets.token_urlsafe(24))
