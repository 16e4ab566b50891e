"""What a campaign wrote."""

from dataclasses import dataclass
from pathlib import Path

from veduta.results import Failure


@dataclass(frozen=True)
class Post:
    """Everything for one entity in one language."""

    entity: str
    language: str | None  # None for the settings' own wording
    anchor: Path
    pictures: dict[str, Path]  # by format
    film: Path | None
    text_file: Path
    headline: str
    text: str
    hashtags: list[str]
    alt_text: str
    notes: list[str]  # what to know before posting: an enlargement, a licence's condition

    @property
    def files(self) -> list[Path]:
        return [*self.pictures.values(), *([self.film] if self.film else []), self.text_file]


@dataclass(frozen=True)
class Campaign:
    posts: list[Post]
    preview: Path | None  # None when every entity failed
    failed: list[Failure]  # its `path` is the entity as it was named

    @property
    def files(self) -> list[Path]:
        return [file for post in self.posts for file in post.files] + ([self.preview] if self.preview else [])
