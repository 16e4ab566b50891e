"""Public copies of pictures: made from the pixels, so that nothing else in an original can come along."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from veduta.pictures import (
    Metadata,
    PictureError,
    SourceType,
    cause_of,
    checksum,
    read_metadata,
    read_picture,
)
from veduta.progress import Progress
from veduta.publish.output import Output
from veduta.publish.versions import Version
from veduta.publish.view import View
from veduta.results import Failure
from veduta.store.photos import Photo
from veduta.store.public import certain_date, without_paths
from veduta.workers import run_batches

Writer = Callable[[Path, str, Image.Image, Metadata], None]
"""Writes one picture's files, given the export's folder and the picture's name."""

_THREADS = 2  # each may hold a scan of a gigabyte


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    edition: str | int  # an original's checksum, or the time at which a version was written
    metadata: Metadata
    thumbnail: Path | None = None  # stands in for an original that cannot be read


@dataclass(frozen=True)
class Copies:
    files: dict[str, list[Path]]  # by the picture's name; one that could not be read at all is missing
    failed: list[Failure]


def source_of(view: View, photo: Photo) -> Source:
    query = "SELECT path, checksum FROM photos WHERE id = ?"
    path, digest = view.store.db.execute(query, (photo.id,)).fetchone()
    metadata = _metadata(photo, SourceType.ALTERED if photo.generated else None)
    return Source(photo.id, Path(path), digest, metadata, view.store.thumbnail(photo.id))


def version_source(photo: Photo, version: Version) -> Source:
    mark = SourceType.ENHANCED if version.kind == "restored" else SourceType.ALTERED
    return Source(version.id, version.path, version.path.stat().st_mtime_ns, _metadata(photo, mark))


def copy_pictures(
    output: Output, sources: Sequence[Source], max_side: int | None, write: Writer, progress: Progress
) -> Copies:
    """Only pictures or records that changed since the last export are read."""

    def copy_from(path: Path, source: Source, recipe: object) -> list[Path]:
        picture = read_picture(path, max_side)
        image = picture.image.convert("L") if picture.monochrome else picture.image
        metadata = replace(
            source.metadata,
            credit=without_paths(picture.metadata.credit or "") or None,
            source_type=picture.metadata.source_type or source.metadata.source_type,
        )
        return output.make(recipe, lambda folder: write(folder, source.name, image, metadata))

    def copy(source: Source) -> tuple[list[Path], Failure | None]:
        recipe = (source.name, source.edition, source.metadata, max_side)
        try:
            return output.keep(recipe) or copy_from(_unchanged(source), source, recipe), None
        except PictureError as error:
            if not (source.thumbnail and source.thumbnail.is_file()):
                return [], Failure(source.path, f"{error}. It was left out.")
            small = (recipe, "thumbnail")
            stand_in = output.keep(small) or copy_from(source.thumbnail, source, small)
            return stand_in, Failure(source.path, f"{error}. Its thumbnail was published instead.")

    copies = Copies({}, [])
    for index, (files, failure) in enumerate(run_batches(copy, sources, threads=_THREADS)):
        progress("Copying pictures", index + 1, len(sources))
        if files:
            copies.files[sources[index].name] = files
        if failure:
            copies.failed.append(failure)
    return copies


def note_restored(view: View, copies: Mapping[str, Path]) -> None:
    """A photo that was restored before it reached this library says so only in its file."""
    view.restored.update(
        name for name, file in copies.items() if read_metadata(file).source_type == SourceType.ENHANCED
    )


def _unchanged(source: Source) -> Path:
    """Scanners reuse file names, and the picture that has this one now may be private."""
    try:
        if isinstance(source.edition, str) and checksum(source.path) != source.edition:
            raise PictureError("the file has changed since this photo was added")
    except OSError as error:
        raise PictureError(cause_of(error)) from error
    return source.path


def _metadata(photo: Photo, source_type: str | None) -> Metadata:
    return Metadata(
        title=photo.title,
        caption=photo.description,
        keywords=photo.keywords,
        creator=photo.creator,
        rights=photo.rights,
        date=certain_date(photo),
        source_type=source_type,
    )
