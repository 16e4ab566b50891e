"""A record's words and date as they go into anything made for the public."""

import re
from dataclasses import replace

from veduta.store.photos import Photo

_LOCAL_PATH = re.compile(
    r"""(?<![^\s("'])(?:file:/|[A-Za-z]:[\\/]|\\\\\w|~/|/(?:home|Users|Volumes|mnt|media|tmp|srv|var)/)"""
    r"""(?:[^\n"]{0,200}?\.[A-Za-z]\w{1,3}\b|\S*)|^/[^\s/]+/\S*$"""
)


def without_paths(text: str) -> str:
    cut, count = _LOCAL_PATH.subn("", text)
    return cut.strip() if count else text


def words_without_paths(photo: Photo) -> Photo:
    """Cataloguers note where a scan lies in any field that is to hand."""

    def public(text: str | None) -> str | None:
        return without_paths(text or "") or None

    return replace(
        photo,
        identifier=public(photo.identifier),
        title=public(photo.title),
        description=public(photo.description),
        creator=public(photo.creator),
        rights=public(photo.rights),
        keywords=list(filter(None, map(public, photo.keywords))),
    )


def certain_date(photo: Photo) -> str | None:
    """The day, month or year that holds the photo's whole range, if one does for certain."""
    date = photo.date
    if not (date and date.earliest and date.latest) or date.approximate:
        return None
    return next((date.earliest[:n] for n in (10, 7, 4) if date.earliest[:n] == date.latest[:n]), None)
