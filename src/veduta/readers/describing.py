"""Whether a fact's heading describes a thing, or may be what an office knows about it."""

import re
import tomllib
from functools import cache
from pathlib import Path

from veduta.readers import headings

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_WORDS = frozenset(headings.words(_LISTS["words"]))
_PHRASES = frozenset(map(headings.key, _LISTS["phrases"].split(",")))
# Chinese, Japanese and Korean headings join their words.
_UNSPACED = re.compile(
    f"({'|'.join(sorted((w for w in _WORDS if w >= chr(0x3000)), key=len, reverse=True))})"
)


@cache
def describes(relation: str) -> bool:
    """A heading that is not known does not, whether it came from a catalogue, a graph or a map."""
    spelt = (part for word in headings.words(relation) for part in _UNSPACED.split(word))
    words = [word for word in spelt if word and not word.isdecimal()]
    is_known = bool(words) and (_WORDS.issuperset(words) or "".join(words) in _PHRASES)
    return is_known and not headings.is_office(relation)
