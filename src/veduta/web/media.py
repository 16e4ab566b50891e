"""Files for the pages. Each is found by an id that the library or a job gave it, never by a path."""

import io
import json
import re
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, JSONResponse, Response

from veduta.errors import NotFoundError
from veduta.pictures import PictureError, read_picture
from veduta.publish.site import PICTURE_SIDE, THUMBNAIL_SIDE
from veduta.publish.tiles import image_information
from veduta.publish.versions import find_version
from veduta.web.studio import Here, Studio

router = APIRouter(include_in_schema=False)

# Windows takes types from its registry, where scripts are often plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
_FOR_A_WHILE = {"Cache-Control": "private, max-age=600"}


@router.get("/static/{name:path}")
async def static(studio: Here, name: str) -> Response:
    if name not in studio.static:
        raise NotFoundError("There is no such file.")
    file = studio.static[name]
    return FileResponse(file, headers=_FOR_A_WHILE, media_type=_TYPES.get(file.suffix, "text/plain"))


@router.get("/thumbnails/{name}.jpg")
def thumbnail(studio: Here, name: str) -> Response:
    if "-" in name:
        return _send_version(studio, name, THUMBNAIL_SIDE)
    # A grid asks for dozens at once, so the database is left out: a removed photo has no thumbnail.
    if not name.isalnum():
        raise NotFoundError("There is no such file.")
    return _send(studio.library.store.thumbnail(name))


@router.get("/pictures/{name}.jpg")
def picture(studio: Here, name: str) -> Response:
    if "-" in name:
        return _send_version(studio, name, PICTURE_SIDE)
    photo = studio.photo(name)
    if not photo.offline:
        with suppress(PictureError):  # damaged since it was added
            return _send(studio.renditions.picture(photo.id, photo.path, PICTURE_SIDE))
    return _send(photo.thumbnail)


@router.get("/heat/{photo_id}.jpg")
def heat(studio: Here, photo_id: str) -> Response:
    """Where the model looks. Not cached, since `learn` changes it."""
    from veduta.heritage.recognise.saliency import heat_map, saliency_map

    image, content = read_picture(studio.photo(photo_id).thumbnail).image, io.BytesIO()
    heat_map(image, saliency_map(studio.library.store, image)).save(content, "JPEG", quality=90)
    return Response(content.getvalue(), media_type="image/jpeg")


@router.get("/zoom/{photo_id}/info.json")
def zoom(studio: Here, photo_id: str, request: Request) -> Response:
    width, height = json.loads((_tiles(studio, photo_id) / "size.json").read_bytes())
    return JSONResponse(image_information(request.url.path.removesuffix("/info.json"), (width, height)))


@router.get("/zoom/{photo_id}/{region}/{size}/0/default.jpg")
def tile(studio: Here, photo_id: str, region: str, size: str) -> Response:
    folder = _tiles(studio, photo_id)
    if not re.fullmatch(r"(full|[\d,]+)/(max|[\d,]+)", f"{region}/{size}"):
        raise NotFoundError("There is no such tile.")
    if size == "max":  # how a viewer asks for a picture that fits one tile
        size = "{},{}".format(*json.loads((folder / "size.json").read_bytes()))
    return _send(folder / region / size / "0" / "default.jpg")


@router.get("/versions/{name}")
def version(studio: Here, name: str) -> Response:
    """A restored or generated file, as it was written."""
    path = find_version(studio.library.store, name).path
    return FileResponse(path, filename=path.name)


@router.get("/campaigns/{job_id}/{number}")
def campaign_file(studio: Here, job_id: str, number: int) -> Response:
    job = studio.finished(job_id, "campaign")
    if not (job and 0 <= number < len(job.result.files) and job.result.files[number].suffix != ".html"):
        raise NotFoundError("There is no such file.")
    return _send(job.result.files[number])


def _tiles(studio: Studio, photo_id: str) -> Path:
    photo = studio.photo(photo_id)
    return studio.renditions.tiles(photo.id, photo.thumbnail if photo.offline else photo.path)


def _send_version(studio: Studio, name: str, side: int) -> Response:
    found = find_version(studio.library.store, name)
    return _send(studio.renditions.picture(found.photo_id, found.path, side))


def _send(file: Path) -> Response:
    if not file.is_file():
        raise NotFoundError("There is no such file.")
    return FileResponse(file, headers=_FOR_A_WHILE)
