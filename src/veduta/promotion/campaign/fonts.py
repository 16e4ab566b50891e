"""Fonts: those that ship, those the user names, and those installed, and which can draw a character."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from veduta.errors import VedutaError

SHIPPED = Path(__file__).parents[2] / "assets/fonts"
SERIF, ITALIC, SANS = (
    SHIPPED / f"{name}.woff2" for name in ("SourceSerif4", "SourceSerif4-Italic", "SourceSans3")
)

FONT_FOLDERS = (
    *("~/.fonts", "~/.local/share/fonts", "/usr/local/share/fonts", "/usr/share/fonts"),
    *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
    *("$LOCALAPPDATA/Microsoft/Windows/Fonts", "$WINDIR/Fonts"),
)
_UNASSIGNED = "\U0010ffff"


@dataclass(frozen=True)
class Face:
    """Fonts in order of preference, and the settings for those of them that are variable."""

    fonts: tuple[Path, ...]
    weight: int = 400
    optical_size: int = 20

    def at(self, path: Path, size: float) -> ImageFont.FreeTypeFont:
        return _load(path, size, self.weight, self.optical_size)

    def font_for(self, text: str) -> Path | None:
        """The first font with every character of `text`: one of its own, else an installed one."""
        return next((path for path in self._candidates() if all(_draws(path, each) for each in text)), None)

    def _candidates(self) -> Iterator[Path]:
        yield from self.fonts
        wanted = ("serif" if SERIF in self.fonts or ITALIC in self.fonts else "sans", self.weight >= 600)

        def unlikeness(font: tuple[Path, str, str]) -> tuple[bool, ...]:
            _, family, style = font
            plain = style in (("bold",) if wanted[1] else ("regular", "book", "roman"))
            return "mono" in family or "math" in family, not plain, wanted[0] not in family

        yield from (path for path, _, _ in sorted(_installed(FONT_FOLDERS), key=unlikeness))


def find_font(name: str, folder: Path) -> Path:
    """A font file, relative to `folder`, or a font by its name: "Georgia", "Noto Serif Bold"."""
    path = folder / Path(name).expanduser()
    if path.is_file():
        if not _describe(path):
            raise VedutaError(f"{path} is not a font that can be drawn at any size (TTF, OTF, TTC or WOFF).")
        return path
    fonts = [*filter(None, map(_describe, (SERIF, ITALIC, SANS))), *_installed(FONT_FOLDERS)]
    for styles in (("",), ("regular", "book", "roman", "normal", "extralight")):
        for path, family, style in fonts:
            if any(family + style == _key(name) + each for each in styles):
                return path
    raise VedutaError(f"the font {name!r} is neither a file nor installed.")


def missing_glyph(character: str, text: str) -> VedutaError:
    name = unicodedata.name(character, "a character with no name")
    return VedutaError(
        f"No font has U+{ord(character):04X} ({name}), in {text!r}. "
        "Install one that does, or name its file as `font` in the settings."
    )


@lru_cache(maxsize=64)
def _load(path: Path, size: float, weight: int, optical_size: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size)
    try:
        axes = font.get_variation_axes()
    except OSError:  # not a variable font
        return font
    wanted = {b"weight": weight, b"optical size": optical_size}
    font.set_variation_by_axes(
        [wanted.get((axis["name"] or b"").lower(), axis["default"] or 0) for axis in axes]
    )
    return font


@cache
def _draws(path: Path, character: str) -> bool:
    """A font that lacks a character draws for it what it draws for one that does not exist."""
    if unicodedata.category(character) in ("Zs", "Cf"):
        return True
    font = _probe(path)
    shape, box = (font.getmask(each) for each in (character, _UNASSIGNED))
    return (shape.size, bytes(shape)) != (box.size, bytes(box))


@lru_cache(maxsize=16)
def _probe(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, 23, layout_engine=ImageFont.Layout.BASIC)


@cache
def _installed(folders: tuple[str, ...]) -> list[tuple[Path, str, str]]:
    files = (file for folder in folders for file in Path(os.path.expandvars(folder)).expanduser().rglob("*"))
    fonts = (_describe(file) for file in sorted(files) if file.suffix.lower() in (".ttf", ".otf", ".ttc"))
    # These two have a labelled box for every character.
    return [font for font in fonts if font and not re.search("lastresort|unifont", font[1])]


def _describe(path: Path) -> tuple[Path, str, str] | None:
    try:
        family, style = _probe(path).getname()
    except OSError:
        return None
    return path, _key(family or "").removesuffix("variable").removesuffix("vf"), _key(style or "")


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
