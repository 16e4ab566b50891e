"""File names as catalogues give them: bare, as paths of any system, or as URLs."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

_EXTENSION = re.compile(
    r" ?\. ?(jpe?g|jpe|jfif|png|tiff?|gif|bmp|webp|hei[cf]|avif|jp2|j2k|jpx|psd|dng|nef|cr[23]|arw)$",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[;|,\n]")
_URL = re.compile(r"[a-z]+://", re.IGNORECASE)


def is_url(cell: str) -> bool:
    return _URL.match(cell) is not None


def names_picture(cell: str) -> bool:
    return any(map(has_extension, references(cell)))


def has_extension(name: str) -> bool:
    return _EXTENSION.search(name, max(len(name) - 7, 0)) is not None


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def references(cell: str) -> list[str]:
    """The paths in a cell, with forward slashes. Most cells hold one."""
    parts = [name for part in _SEPARATOR.split(cell) if (name := part.strip())]
    if len(parts) < 2 or not all(map(has_extension, parts)):
        parts = [cell]
    return [path for part in parts if (path := _path(part))]


def _path(text: str) -> str:
    text = text.strip('"')
    if is_url(text):
        address, _, query = text.partition("#")[0].partition("?")
        named = query and [value for value in re.split("[&=]", query) if has_extension(value)]
        text = unquote(named[0] if named else address.partition("://")[2])
    if " " in text[-7:]:
        text = _EXTENSION.sub(r".\1", text)
    return text.replace("\\", "/").removeprefix("./").strip("/")


def telling_endings(paths: Iterable[str]) -> dict[str, str]:
    """Each path's file name, with as many of its folders as it takes to tell it from the other paths."""
    endings: dict[str, str] = {}
    left, depth = {path: path.split("/") for path in paths}, 1
    while left:
        tails = {path: "/".join(parts[-depth:]) for path, parts in left.items()}
        counts = Counter({path.casefold(): tail.casefold() for path, tail in tails.items()}.values())
        for path, tail in tails.items():
            if counts[tail.casefold()] == 1 or depth >= len(left[path]):
                endings[path] = tail
                del left[path]
        depth += 1
    return endings
