"""The campaign's settings file: who is speaking, in what colours, type and languages."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from veduta.errors import VedutaError
from veduta.pictures import PictureError, read_pages
from veduta.pictures.samples import as_image
from veduta.promotion.campaign.contrast import Colour
from veduta.promotion.campaign.fonts import find_font

MAX_HEADLINE = 120

_SETTINGS = (
    "place",
    "website",
    "logo",
    "font",
    "text_font",
    "own",
    "hashtags",
    "colours",
    "headlines",
    "translations",
)
_COLOURS = ("primary", "paper", "accent")


@dataclass(frozen=True)
class Brand:
    place: str = ""
    website: str = ""
    logo: Image.Image | None = None  # RGBA, with no empty border
    font: tuple[Path, ...] = ()
    text_font: tuple[Path, ...] = ()
    own: tuple[str, ...] = ()  # the rights holders whose photos are the user's to use
    hashtags: tuple[str, ...] = ()
    primary: Colour = (19, 35, 58)
    paper: Colour = (247, 243, 234)
    accent: Colour = (222, 184, 116)
    headlines: dict[str, str] = field(default_factory=dict)  # by entity
    translations: dict[str, dict[str, str]] = field(default_factory=dict)  # by language, then by phrase


def read_brand(path: Path) -> Brand:
    """Paths in the file are relative to it. A setting that is misspelt is an error, not a default."""
    try:
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
        return _brand(tomllib.loads(text), path.parent)
    except OSError as error:
        raise VedutaError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise VedutaError(f"{path} is not saved as UTF-8, which TOML requires. Save it again so.") from error
    except tomllib.TOMLDecodeError as error:
        raise VedutaError(
            f'{path} is not valid TOML: {error}. Text and names go in "straight quotes".'
        ) from error
    except VedutaError as error:
        raise VedutaError(f"{path}: {error}") from error


def _brand(settings: dict[str, Any], folder: Path) -> Brand:
    _check_keys(settings, _SETTINGS)
    colours = _table(settings, "colours")
    _check_keys(colours, _COLOURS)
    headlines = _table(settings, "headlines")
    languages = settings.get("translations", {})
    if not isinstance(languages, dict) or not all(
        re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", key) for key in languages
    ):
        raise VedutaError("translations go under a language code, such as [translations.de].")
    translations = {language: _table(languages, language) for language in languages}
    for headline in headlines.values():
        if len(headline) > MAX_HEADLINE:
            raise VedutaError(
                f"the headline {headline[:30]!r}… is over the limit of {MAX_HEADLINE} characters."
            )
    for phrase, translated in (pair for table in translations.values() for pair in table.items()):
        if phrase.count("{}") != translated.count("{}"):
            raise VedutaError(f"the translation of {phrase!r} must keep its {{}}.")
    logo = _text(settings, "logo")
    return Brand(
        place=_text(settings, "place"),
        website=_text(settings, "website"),
        logo=_logo(folder / Path(logo).expanduser()) if logo else None,
        font=tuple(find_font(name, folder) for name in _texts(settings, "font")),
        text_font=tuple(find_font(name, folder) for name in _texts(settings, "text_font")),
        own=_texts(settings, "own"),
        hashtags=_texts(settings, "hashtags"),
        headlines=headlines,
        translations=translations,
        **{name: _colour(name, value) for name, value in colours.items()},
    )


def _check_keys(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            close = get_close_matches(key.lower(), known, 1)
            advice = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(known)}."
            raise VedutaError(f"there is no setting {key!r} here. {advice}")


def _text(table: dict[str, Any], key: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise VedutaError(f'{key!r} must be text in quotes. So must a name with dots or spaces: "St. Mary".')
    return value.strip()


def _texts(table: dict[str, Any], key: str) -> tuple[str, ...]:
    """One text, or a list of them."""
    values = table.get(key, [])
    texts = (_text({key: value}, key) for value in (values if isinstance(values, list) else [values]))
    return tuple(filter(None, texts))


def _table(settings: dict[str, Any], key: str) -> dict[str, str]:
    table = settings.get(key, {})
    if not isinstance(table, dict):
        raise VedutaError(f'{key!r} must be a table, with lines such as "name" = "text" under its heading.')
    if misplaced := table.keys() & _SETTINGS:  # TOML puts every line under the last heading above it
        raise VedutaError(f"{min(misplaced)!r} must stand above the first [heading].")
    return {name.strip(): text for name in table if (text := _text(table, name))}


def _colour(name: str, value: str) -> Any:
    try:
        return ImageColor.getrgb(value)[:3]
    except ValueError as error:
        raise VedutaError(f'the colour {name} is {value!r}. Write it like "#13233a".') from error


def _logo(path: Path) -> Image.Image:
    try:
        page = next(read_pages(path))
    except PictureError as error:
        raise VedutaError(
            f"the logo {path} cannot be used ({error}). A PNG with transparency is best."
        ) from error
    logo = page.image().convert("RGBA")
    if page.alpha is not None:
        logo.putalpha(as_image(np.atleast_3d(page.alpha)))
    if not (box := logo.getbbox()):
        raise VedutaError(f"the logo {path} is wholly transparent.")
    logo = logo.crop(box)
    logo.thumbnail((1200, 1200), Image.Resampling.LANCZOS)
    return logo
