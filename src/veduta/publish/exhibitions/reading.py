"""From Markdown to sections of text, photos and entities.

`![caption](PHOTO)` shows a photo, and `[[Name]]` or `[[Name|words]]` links to an entity. HTML stays text.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import chardet
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from veduta.errors import VedutaError
from veduta.publish.links import Links, slug
from veduta.publish.pages.covers import entity_cover
from veduta.publish.view import View
from veduta.store.entities import Entity, find_entity
from veduta.store.photos import Photo, find_photo

log = logging.getLogger(__name__)

MAX_BYTES = 500_000
_NAMED = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\]")
_SPACED_FILE = re.compile(r"(!\[[^\]\n]*\])\(([^()<>\"\n]* [^()<>\"\n]*(?:\(\d+\)[^()\n]*)?)\)")


@dataclass(frozen=True)
class Block:
    """Text; or a photo with a caption; or an entity with its cover."""

    html: Markup | None = None
    photo: Photo | None = None
    caption: str = ""
    entity: Entity | None = None


@dataclass(frozen=True)
class Section:
    heading: str | None
    blocks: list[Block] = field(default_factory=list)


@dataclass
class Exhibition:
    name: str  # of its pages
    title: str
    sections: list[Section]
    problems: list[str]  # photos and entities that were named and not found

    @property
    def photos(self) -> list[Photo]:
        return [
            block.photo
            for section in self.sections
            for block in section.blocks
            if block.photo and not block.entity
        ]


def read_text(path: Path) -> str:
    if not path.is_file():
        raise VedutaError(f"There is no exhibition file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise VedutaError(f"{path} is larger than {MAX_BYTES // 1000} KB, the limit for an exhibition.")
    data = path.read_bytes()
    encoding = chardet.detect(data, max_bytes=MAX_BYTES)["encoding"]
    if not encoding:
        raise VedutaError(f"{path} is not text. An exhibition is a Markdown file.")
    return data.decode(encoding, "replace")


def name_of(path: Path) -> str:
    return slug(path.stem) or "exhibition"


def read_exhibition(view: View, links: Links, path: Path) -> Exhibition:
    return _Reader(view, links, path).read()


class _Reader:
    def __init__(self, view: View, links: Links, path: Path) -> None:
        self.view, self.links, self.path = view, links, path
        self.markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
        self.markdown.inline.ruler.before("link", "entity", _entity_rule)
        self.problems: list[str] = []
        self.line = 0

    def read(self) -> Exhibition:
        title, sections = None, [Section(None)]
        # People write file names with spaces as they are; Markdown wants them in angle brackets.
        text = _SPACED_FILE.sub(r"\1(<\2>)", read_text(self.path))
        # Where # is typed with the Option key, the space after it often comes out as a no-break one.
        for tokens in _top_level(self.markdown.parse(text.replace("#\xa0", "# "))):
            blocks = self.blocks(tokens)
            if tokens[0].tag in ("h1", "h2"):
                heading = _words(tokens[1].children or [])
                if tokens[0].tag == "h1" and title is None:
                    title = heading
                else:
                    sections.append(Section(heading))
                blocks = [block for block in blocks if not block.html]
            sections[-1].blocks.extend(blocks)
        return Exhibition(name_of(self.path), title or self.path.stem, sections, self.problems)

    def blocks(self, tokens: list[Token]) -> list[Block]:
        """One paragraph, list or the like, followed by the photos that stood in it."""
        figures = []
        for inline in (token for token in tokens if token.children):
            self.line = (inline.map or tokens[0].map or [0])[0] + 1
            children = inline.children or []
            if tokens[0].tag == "p" and [child.type for child in children] == ["entity"]:
                entity = self.entity(children[0].info)
                if not entity:
                    return []
                return [Block(photo=entity_cover(self.view, entity.id), entity=entity)]
            figures += [block for child in children if child.type == "image" for block in self.figure(child)]
            inline.children = [
                each for child in children if child.type != "image" for each in self.linked(child)
            ]
        html = Markup(self.markdown.renderer.render(tokens, self.markdown.options, {}))
        return [Block(html), *figures] if html.striptags() else figures

    def figure(self, image: Token) -> list[Block]:
        try:
            found = find_photo(self.view.store, unquote(str(image.attrs["src"])))
        except (VedutaError, RuntimeError, ValueError) as error:  # the last two: not even a possible path
            self.problems.append(f"Line {self.line}: {error}")
            return []
        photos = self.view.photos([found.id])
        if not photos:
            log.warning("%s, line %d: the photo is private, and was left out.", self.path.name, self.line)
        return [Block(photo=photo, caption=_words(image.children or [])) for photo in photos]

    def entity(self, name: str) -> Entity | None:
        try:
            return self.view.entities.get(find_entity(self.view.store, name).id)
        except VedutaError as error:
            self.problems.append(f"Line {self.line}: {error}")
            return None

    def linked(self, token: Token) -> list[Token]:
        if token.type != "entity":
            return [token]
        entity = self.entity(token.info)
        if not entity:
            return [Token("text", "", 0, content=token.content or token.info)]
        text = Token(
            "text", "", 0, content=token.content or (entity.name if token.info[0] == "#" else token.info)
        )
        return [
            Token("link_open", "a", 1, {"href": self.links.entity(entity)}),
            text,
            Token("link_close", "a", -1),
        ]


def _entity_rule(state: StateInline, silent: bool) -> bool:
    found = _NAMED.match(state.src, state.pos, state.posMax)
    if not found or not found[1].strip():
        return False
    if not silent:
        token = state.push("entity", "", 0)
        token.info, token.content = found[1].strip(), (found[2] or "").strip()
    state.pos = found.end()
    return True


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start : index + 1]
            start = index + 1


def _words(tokens: list[Token]) -> str:
    return "".join(
        token.content or (token.info if token.type == "entity" else "") for token in tokens
    ).strip()
