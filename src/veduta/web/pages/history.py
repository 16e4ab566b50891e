"""The list of changes. It works with no photo in the library, since removing the last can be undone."""

from datetime import datetime

from fastapi import APIRouter
from fastapi.responses import Response

from veduta.web.api.history import Offset, history
from veduta.web.studio import Here

router = APIRouter(include_in_schema=False)

PER_PAGE = 50


@router.get("/history")
def history_page(studio: Here, offset: Offset = 0) -> Response:
    changes = history(studio, PER_PAGE + 1, offset)
    context = {
        "changes": [(each, datetime.fromisoformat(each.time).astimezone()) for each in changes[:PER_PAGE]],
        "newer": max(offset - PER_PAGE, 0) if offset else None,
        "older": offset + PER_PAGE if changes[PER_PAGE:] else None,
    }
    return studio.page("history", studio.library.view(), context)
