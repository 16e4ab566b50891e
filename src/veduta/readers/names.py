"""Comparing names as people type them."""

import re
import unicodedata
from collections.abc import Iterator

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|&|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])+")
_ACCENT = re.compile("[\u0300-\u036f]")
_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SPELT = {"&": "and", "saint": "st"}
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WIKIDATA = re.compile(r"(?:https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/)?(Q\d+)")
_WEB_ADDRESS = re.compile(r"(?:https?://|urn:)\S+")
LONGEST_NAME = 14  # words


def fold(word: str) -> str:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return _SPELT.get(plain, plain)


def words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def word_spans(text: str) -> list[tuple[str, int, int]]:
    """Each folded word, with where it starts and ends in the text."""
    return [(fold(found[0]), *found.span()) for found in _WORD.finditer(text)]


def name_key(name: str) -> str:
    """Equal for "The St. John's Café" and "saint johns cafe"."""
    parts = words(name)
    return "".join(parts[1:] if len(parts) > 1 and parts[0] == "the" else parts) or name.strip()


def phrases(text: str) -> Iterator[tuple[str, int, int]]:
    """The key, start and end of every run of words that could be a name."""
    spans = word_spans(text)
    for first, (_, start, _) in enumerate(spans):
        key = ""
        for word, _, end in spans[first : first + LONGEST_NAME]:
            key += word
            yield key, start, end


def is_proper(text: str) -> bool:
    """Whether it starts and ends as a name does. Scripts that have no capitals always do."""
    parts = _WORD.findall(text)
    return bool(parts) and all(part[0].isalpha() and not part[0].islower() for part in (parts[0], parts[-1]))


def without_brackets(name: str) -> str:
    return _BRACKETED.sub("", name).strip() or name


def short_forms(name: str) -> list[str]:
    """How a name with brackets is said: "Gymnasium (Old)" is "Gymnasium" and "Old Gymnasium"."""
    inside = _BRACKETED.search(name)
    if not inside:
        return []
    short = without_brackets(name)
    return [short, f"{inside[1]} {short}"] if inside[1].isalpha() and inside[1] not in short else [short]


def spaced(identifier: str) -> str:
    """A header or property as words: "yearBuilt", "Year_Built" and "year built" are one relation."""
    parts = _HUMP.sub(" ", identifier).replace("_", " ").replace(":", " ").split()
    return " ".join(part if part.isupper() and not identifier.isupper() else part.lower() for part in parts)


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))


def identity(text: str) -> str | None:
    """An id that means the same thing in every source: an IRI, or a Wikidata item however it is spelt."""
    if item := _WIKIDATA.fullmatch(text):
        return f"http://www.wikidata.org/entity/{item[1]}"
    return text if is_web_address(text) else None
