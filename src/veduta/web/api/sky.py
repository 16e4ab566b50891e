from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel

from veduta import Stroke
from veduta.web.api.history import WithChange
from veduta.web.studio import Here

router = APIRouter(prefix="/api", tags=["Creating"])


class Brushwork(BaseModel):
    strokes: list[Stroke]


@router.get("/photos/{photo_id}/sky", response_class=Response)
def sky(studio: Here, photo_id: str) -> Response:
    """A grey PNG, white where the sky would be replaced."""
    return Response(studio.media.sky(photo_id), media_type="image/png")


@router.post("/photos/{photo_id}/sky", status_code=204)
def correct_sky(studio: Here, photo_id: str, asked: Brushwork, with_change: WithChange) -> None:
    """Paint on the mask, and remember it. Places and radii are shares of the picture's width."""
    studio.library.correct_sky(studio.media.original(photo_id), strokes=asked.strokes)
    with_change(None)


@router.delete("/photos/{photo_id}/sky", status_code=204)
def reset_sky(studio: Here, photo_id: str, with_change: WithChange) -> None:
    """Go back to the network's own mask."""
    studio.library.reset_sky(studio.media.original(photo_id))
    with_change(None)
