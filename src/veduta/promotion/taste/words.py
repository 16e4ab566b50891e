"""From a person's words, in any language, to the looks that they name.

Listed words are matched as written. The text encoder reads the rest, and is believed only when it is sure:
it knows "black and white" in dozens of languages, but is vague about a lone adjective in a small one.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from veduta.pretrained.encoders import embed_texts
from veduta.readers.names import words
from veduta.weights import shipped

VOCABULARY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LOOKS = VOCABULARY["looks"]
MODIFIERS = {"against": -0.6, "slightly": 0.5, "very": 1.5}
SURE = 0.5  # the cosine from which the encoder's nearest look is taken
_CLAUSE = re.compile(r"[^,;.:!?\n+#|，、；。،]+")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff]")  # Thai, and Korean, whose endings are long


@dataclass(frozen=True)
class ParsedLooks:
    looks: dict[str, float]  # 1 is as asked; negative is the opposite
    unread: list[str]

    @property
    def sliders(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for look, weight in self.looks.items():
            for name, amount in LOOKS[look]["sliders"].items():
                totals[name] = totals.get(name, 0) + weight * amount
        return totals


def read_words(text: str) -> ParsedLooks:
    looks: dict[str, float] = {}
    unlisted: dict[str, float] = {}
    for clause in filter(words, _CLAUSE.findall(text)):
        weight, meanings = 1.0, list(_meanings(clause))
        for meaning in meanings:
            if meaning and meaning in LOOKS:
                looks[meaning] = weight
                weight = weight if weight < 0 else 1.0  # "no grain or vignette" refuses both
            elif meaning in MODIFIERS:
                # "Not very dark" is no request for more light than "not dark".
                weight = weight if weight < 0 else MODIFIERS[meaning]
            elif meaning == "joining":
                weight = 1.0
        if None in meanings and LOOKS.keys().isdisjoint(meanings):
            unlisted[clause.strip()] = weight
    unread = []
    for clause, look in zip(unlisted, _nearest_looks(list(unlisted)), strict=True):
        if look:
            looks.setdefault(look, unlisted[clause])
        else:
            unread.append(clause)
    return ParsedLooks(looks, unread)


def embed_looks(phrases: Sequence[str]) -> np.ndarray:
    return embed_texts([f"{phrase} photo filter" for phrase in phrases])


def _nearest_looks(phrases: Sequence[str]) -> list[str | None]:
    """Compared only along the directions in which photos differ, which leaves out most of the language."""
    if not phrases:
        return []
    table = {name: rows.astype(np.float32) for name, rows in load_file(shipped("look-words")).items()}
    seen = (embed_looks(phrases) - table["centre"]) @ table["directions"].T
    cosines = seen @ np.stack([table[look] for look in LOOKS]).T / np.linalg.norm(seen, axis=1, keepdims=True)
    return [list(LOOKS)[row.argmax()] if row.max() >= SURE else None for row in cosines]


def _meanings(clause: str) -> Iterator[str | None]:
    """From left to right, the look or modifier that each longest listed phrase names, or None for a word."""
    said = words(clause)
    start, follows_word = 0, False
    while start < len(said):
        matches = [
            (len(phrase), said[start] == phrase[0], len(phrase[0]), meaning)
            for phrase, meaning in _phrases().items()
            if _begins(said[start:], phrase, inflected=meaning in LOOKS)
        ]
        length, _, _, meaning = max(matches, default=(1, False, 0, None))
        yield None if follows_word and length == 1 and said[start] in VOCABULARY["nouns"] else meaning
        start, follows_word = start + length, meaning is None or meaning in LOOKS


def _begins(said: Sequence[str], phrase: Sequence[str], inflected: bool) -> bool:
    same = _same_word if inflected else str.__eq__
    return len(said) >= len(phrase) and all(map(same, said, phrase))


def _same_word(said: str, listed: str) -> bool:
    """Whether they differ only in an ending: "cálidas" is "cálido", and "warmes" is "warm"."""
    if _UNSPACED.match(listed):
        return listed in said
    stem = re.sub("(ыи|ии|οσ|[aeoy])$", "", listed)
    return said == listed or (len(stem) >= 4 and bool(_ending(stem).fullmatch(said)))


@cache
def _ending(stem: str) -> re.Pattern[str]:
    return re.compile(re.escape(stem) + r"([aeiouy]{1,2}[dmnrs]?|s|t|ish|i?est|i?ness|ly|[^a-z]{1,3})?")


@cache
def _phrases() -> Mapping[tuple[str, ...], str]:
    lists = VOCABULARY["modifiers"] | {
        name: f"{row['english']}, {row['others']}" for name, row in LOOKS.items()
    }
    return {
        tuple(words(phrase)): meaning for meaning, listed in lists.items() for phrase in listed.split(", ")
    }
