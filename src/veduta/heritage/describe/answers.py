"""An answer and where it comes from."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    text: str  # the fact or record, as the library has it
    source: str  # the file that says so, "library" for a photo's record or a count, or a model's name
    entity: str | None = None
    photo: str | None = None  # a photo's id
    path: Path | None = None  # that photo's file


@dataclass(frozen=True)
class Answer:
    answer: str | None  # None when the library does not know
    sources: list[Source] = field(default_factory=list)
    note: str | None = None  # why there is no answer, or what to keep in mind about it
    machine: bool = False  # a model's reading of a picture, rather than the library's records


class Unanswerable(Exception):
    """The library does not know. The message says what it lacks."""
