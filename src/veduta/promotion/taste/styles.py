"""The styles that a library keeps."""

import json
import sqlite3
import unicodedata
from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np
from safetensors.numpy import load, save

from veduta.errors import NotFoundError
from veduta.promotion.taste.style import Descriptors, Style, Texture
from veduta.store.database import Store


@dataclass(frozen=True)
class StyleSummary:
    name: str
    photos: int
    text: str | None
    palette: list[str]  # what the style makes of shadow, foliage, brick, sky, skin, stone and cloud, in hex
    likes: int
    dislikes: int


def save_style(store: Store, style: Style, photos: int, text: str | None) -> StyleSummary:
    """Keep a style as it was learned. One that it replaces hands on its likes and dislikes."""
    arrays = {name: array for name, array in vars(style.descriptors).items() if array is not None}
    arrays |= {"learned": style.grade, "texture": np.array(astuple(style.texture))}
    store.create()
    with store.transaction() as db:
        db.execute(
            "INSERT INTO styles VALUES (?1, ?2, ?3, ?4, '[]', ?5) "
            "ON CONFLICT DO UPDATE SET name = ?2, photos = ?3, text = ?4, arrays = ?5",
            (style_key(style.name), style.name, photos, text, _packed(arrays)),
        )
        return _settle(store, style.name)


def save_votes(store: Store, name: str, readings: Mapping[str, np.ndarray], liked: bool) -> StyleSummary:
    """Record colour maps read in pictures, by checksum. A picture's latest vote is the one that counts."""
    with store.transaction() as db:
        key = _find(store, name)["key"]
        db.executemany(
            "INSERT OR REPLACE INTO style_votes VALUES (?, ?, ?, ?)",
            [(key, checksum, liked, grade.astype("<f4").tobytes()) for checksum, grade in readings.items()],
        )
        return _settle(store, name)


def load_style(store: Store, name: str) -> Style:
    """The style of that name, in any case. An unknown name lists the known ones."""
    row = _find(store, name)
    arrays = {name: array.copy() for name, array in load(row["arrays"]).items() if name != "learned"}
    grade, texture = arrays.pop("grade"), Texture(*arrays.pop("texture").tolist())
    return Style(row["name"], grade, texture, Descriptors(**arrays))


def remove_style(store: Store, name: str) -> StyleSummary:
    removed = style_summary(store, name)
    with store.transaction() as db:
        db.execute("DELETE FROM styles WHERE key = ?", (style_key(name),))
    return removed


def style_summary(store: Store, name: str) -> StyleSummary:
    found = _find(store, name)["name"]
    return next(style for style in list_styles(store) if style.name == found)


def list_styles(store: Store) -> list[StyleSummary]:
    if not store.exists:
        return []
    rows = store.db.execute(
        "SELECT name, photos, text, palette, COUNT(NULLIF(liked, 0)), COUNT(NULLIF(liked, 1)) "
        "FROM styles LEFT JOIN style_votes ON style_key = key GROUP BY key ORDER BY key"
    )
    return [
        StyleSummary(name, photos, text, json.loads(palette), likes, dislikes)
        for name, photos, text, palette, likes, dislikes in rows
    ]


def style_key(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def _find(store: Store, name: str) -> sqlite3.Row:
    if store.exists and (
        row := store.db.execute("SELECT * FROM styles WHERE key = ?", (style_key(name),)).fetchone()
    ):
        return row
    known = ", ".join(style.name for style in list_styles(store))
    advice = f"Known styles: {known}." if known else "Make one with: veduta style add NAME PHOTOS"
    raise NotFoundError(f"There is no style {name!r}. {advice}")


def _settle(store: Store, name: str) -> StyleSummary:
    """Work out the colour map and palette from what was learned and the votes."""
    from veduta.promotion.taste.grades import after_votes, palette_of  # listing styles needs no torch

    row = _find(store, name)
    arrays = load(row["arrays"])
    votes = store.db.execute("SELECT grade, liked FROM style_votes WHERE style_key = ?", (row["key"],))
    grade = after_votes(
        arrays["learned"], [(np.frombuffer(each, "<f4"), bool(liked)) for each, liked in votes]
    )
    store.db.execute(
        "UPDATE styles SET palette = ?, arrays = ? WHERE key = ?",
        (json.dumps(palette_of(grade)), _packed(arrays | {"grade": grade}), row["key"]),
    )
    return style_summary(store, name)


def _packed(arrays: Mapping[str, np.ndarray]) -> bytes:
    return save({name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()})
