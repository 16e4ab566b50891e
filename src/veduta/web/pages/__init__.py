"""The studio's pages. They only show; their scripts make every change through the API."""

from veduta.web.pages import browse, first_run, history, tools

ROUTERS = [first_run.router, browse.router, tools.router, history.router]
