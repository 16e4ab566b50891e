"""What words mean to the answerer. The words themselves are in `vocabulary.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import snowballstemmer

from veduta.readers.names import words

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_NEVER = re.compile("(?!)")
_PATTERNS = ("asks", "relations", "loosely", "notes", "reversed", "prose")


@dataclass(frozen=True)
class Meaning:
    """Something that can be asked about an entity. The file explains each field."""

    name: str
    asks: re.Pattern[str] = _NEVER
    relations: re.Pattern[str] = _NEVER
    loosely: re.Pattern[str] = _NEVER
    notes: re.Pattern[str] = _NEVER
    reversed: re.Pattern[str] = _NEVER
    prose: re.Pattern[str] = _NEVER
    holds: str = "text"
    voice: str = ""
    strict: bool = False
    says: str = ""
    noun: str = ""

    @property
    def called(self) -> str:
        """As in "the library records no date of completion"."""
        return self.noun or self.name


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + re.sub(r"\n\s*(?=[|(])", "", text) + r")\b")


MEANINGS = {
    name: Meaning(name, **fields | {key: _pattern(fields[key]) for key in _PATTERNS if key in fields})
    for name, fields in _TABLES["meanings"].items()
}
SIGNALS = {name: _pattern(text) for name, text in _TABLES["signals"].items()}
SUPERLATIVES = {
    _pattern(text): (MEANINGS[name], least) for text, (name, least) in _TABLES["superlatives"].items()
}


def spelt(word: str) -> str:
    return _TABLES["spellings"].get(word, word)


def plain_words(text: str) -> list[str]:
    return [spelt(word) for word in words(text)]


@cache
def stem(word: str) -> str:
    stemmed: str = snowballstemmer.stemmer("english").stemWord(word)
    return stemmed


@cache
def is_filler(word: str) -> bool:
    return bool(SIGNALS["filler"].fullmatch(word))


@cache
def is_vocabulary(word: str) -> bool:
    """Whether a word has a part to play in questions, and so cannot stand for a name by itself."""
    patterns = [*SIGNALS.values(), *(meaning.asks for meaning in MEANINGS.values())]
    return any(pattern.fullmatch(word) for pattern in patterns)


def relation_words(relation: str) -> str:
    """Without the words that only make a relation's name read as a sentence."""
    return re.sub(r"^(?:is|was|has(?! parts?$)) ", "", " ".join(plain_words(relation)))


def meaning_of_relation(relation: str) -> Meaning:
    """For a relation that the vocabulary lacks: it is asked for in its own words."""
    own = relation_words(relation)
    voice = "passive" if own.endswith(" by") else "active"
    holds = "who" if own.endswith("ed by") and own.split()[0] not in ("replaced", "followed") else "text"
    return Meaning(f"'{relation}'", relations=_pattern(re.escape(own)), holds=holds, voice=voice)
