"""A question cut into pieces that each mean something: the longest reading of its words wins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from veduta.heritage.describe.questions.claims import Claim, Claims
from veduta.heritage.describe.questions.mentions import PART_OF_NAME, Mentions, runs
from veduta.heritage.describe.questions.vocabulary import (
    MEANINGS,
    SIGNALS,
    SUPERLATIVES,
    Meaning,
    is_filler,
    is_vocabulary,
    meaning_of_relation,
    relation_words,
    spelt,
    stem,
)
from veduta.readers.dates import parse_date
from veduta.readers.names import word_spans
from veduta.store.entities import Entity

ASKING = ("who", "when", "where", "why", "count", "much", "how", "which")
AUXILIARIES = {"is", "are", "was", "were", "do", "does", "did", "has", "have", "had"}
_IN_ONE_WORD = {"prior to": "before", "earlier than": "before", "later than": "after"}
_IN_ONE_WORD |= dict.fromkeys(("apart from", "aside from", "other than"), "besides")
_POLITE = re.compile(
    r"^\W*(?:please\W+)?(?:(?:do|can|could|would) you (?:happen to )?(?:know|tell me|say|name)\W+|name\s)?",
    re.I,
)
_BEFORE_A_KIND = {
    "which",
    "what",
    "many",
    "a",
    "any",
    "other",
    "oldest",
    "newest",
    "nearest",
    "closest",
    "first",
}
_DATE_WORD = re.compile(
    r"\d{4}s?|\d+(?:th|st|nd|rd)|century|between|and|to|early|mid|late|s|the|[a-z]+teenth|twentieth"
)


@dataclass(eq=False)
class Piece:
    role: str  # "mention", "cue", "kind", "period", "word" if it is unknown, or the name of a signal
    start: int
    end: int
    entities: list[Entity] = field(default_factory=list)  # that a mention names, or that are of a kind
    claims: list[Claim] = field(default_factory=list)  # whose value a mention is
    meaning: Meaning | None = None  # of a cue, or that a superlative grades
    years: tuple[int, int] = (0, 0)


@dataclass
class Question:
    words: list[str]
    typed: list[str]
    pieces: list[Piece]

    def all(self, *roles: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in roles]

    def has(self, *roles: str) -> bool:
        return bool(self.all(*roles))

    def text(self, piece: Piece) -> str:
        return " ".join(self.words[piece.start : piece.end])

    def as_typed(self, piece: Piece) -> str:
        return " ".join(self.typed[piece.start : piece.end])

    def between(self, a: Piece, b: Piece) -> list[str]:
        """The words between two pieces, without articles."""
        gap = self.words[min(a.end, b.end) : max(a.start, b.start)]
        return [word for word in gap if word not in ("the", "a", "an")]

    def word_before(self, piece: Piece) -> str:
        earlier = (word for word in reversed(self.words[: piece.start]) if word not in ("the", "year"))
        word = next(earlier, "")
        return _IN_ONE_WORD.get(f"{next(earlier, '')} {word}", word)

    @property
    def complaint(self) -> str:
        unknown = " ".join(map(self.as_typed, self.all("word", "period")))
        return f"The library has nothing on {unknown!r} here."

    @property
    def asks(self) -> str:
        """One of ASKING, or "whether"."""
        if self.words[0] in AUXILIARIES:
            return "whether"
        roles = [piece.role for piece in self.pieces if piece.role in (*ASKING, "same")]
        # "What is the year..." and "what is the number of..." ask no "which"; "the same year" asks no "when".
        if roles[:2] in (["which", "when"], ["which", "count"]):
            return roles[1]
        return roles[0] if roles and roles[0] != "same" else "which"


def parse(text: str, claims: Claims) -> Question:
    text = _POLITE.sub("", text)
    spans = word_spans(text)
    words, typed = [spelt(word) for word, _, _ in spans], [text[start:end] for _, start, end in spans]
    mentions = Mentions(claims, words)
    readings = []
    for start, end in runs(len(words)):
        said = text[spans[start][1] : spans[end - 1][2]]
        for priority, piece in _readings(words, start, end, said, mentions):
            readings.append((start - end, priority, piece))
    readings += [(p.start - p.end, priority, p) for priority, p in _relations(words, claims)]
    pieces, free = [], set(range(len(words)))
    for _, _, piece in sorted(readings, key=lambda reading: reading[:2]):
        if free.issuperset(span := range(piece.start, piece.end)):
            pieces.append(piece)
            free.difference_update(span)
    pieces += [Piece("word", index, index + 1) for index in free]
    return Question(words, typed, sorted((p for p in pieces if p.role != "filler"), key=lambda p: p.start))


def _readings(
    words: list[str], start: int, end: int, typed: str, mentions: Mentions
) -> Iterator[tuple[float, Piece]]:
    """Each way to read some words. Among readings of equal length, the lowest number wins."""
    run, said, before = words[start:end], " ".join(words[start:end]), words[start - 1] if start else ""
    is_capitalised = typed[0].isupper() and start > 0 and not typed.isupper()
    for name, pattern in SIGNALS.items():
        if pattern.fullmatch(said):
            yield (4 if name == "filler" else 2), Piece(name, start, end)
    for pattern, (meaning, least) in SUPERLATIVES.items():
        if pattern.fullmatch(said):
            yield 2, Piece("least" if least else "most", start, end, meaning=meaning)
    for meaning in MEANINGS.values():
        # "Known" alone asks for a name only in "what was it known as" and the like.
        if meaning.asks.fullmatch(said) and (said != "known" or words[-1] in ("as", "by")):
            yield 3, Piece("cue", start, end, meaning=meaning)
    if years := _years(run, typed):
        yield 1, Piece("period", start, end, years=years)
    if run[0] == "the":
        return
    rank, entities = mentions.entities(run, is_capitalised or typed.isupper())
    claims = mentions.claims_with(run, is_capitalised)
    if entities or claims:
        is_name = bool(entities) and rank < PART_OF_NAME
        is_plain = all(map(is_vocabulary, run)) and not is_capitalised
        priority = 9 if is_plain else 0 if is_name else 7
        if not (is_plain and all(map(is_filler, run))):
            yield priority, Piece("mention", start, end, entities, claims)
    if len(run) <= 3 and not is_filler(run[0]) and (of_kind := mentions.of_kind(run)):
        is_general = stem(run[-1]) + "s" == run[-1] or not entities  # "barns", but also "Gibbs"
        is_person = any(claim.source in mentions.claims.about_people for claim in claims)
        priority = 6 if is_general and not (is_person and run[-1].endswith("s")) else 8
        if before in _BEFORE_A_KIND and not is_capitalised:
            priority = -1
        if SIGNALS["thing"].fullmatch(said):  # a monument is a category; a building may be of any
            priority = 5 if said.removesuffix("s") in ("building", "place", "site", "structure") else 1
        yield priority, Piece("kind", start, end, of_kind)
    is_setting = before in ("at", "on", "in", "the", "of") or words[end : end + 1] in (["s"], ["campus"])
    if is_setting and (is_capitalised or len(run) > 1) and mentions.name_the_collection(run):
        yield (6.5 if mentions.name_the_collection(run, surely=True) else 10), Piece("filler", start, end)


def _years(words: Sequence[str], typed: str) -> tuple[int, int] | None:
    fits = all(map(_DATE_WORD.fullmatch, words)) and re.search(r"\d{4}|century", " ".join(words))
    period = parse_date(typed) if fits and words[-1] not in ("and", "to", "the") else None
    return (
        (int(period.earliest[:4]), int(period.latest[:4]))
        if period and period.earliest and period.latest
        else None
    )


def _relations(words: list[str], claims: Claims) -> Iterator[tuple[float, Piece]]:
    """The library's relations, asked for in their own words."""
    stems = [stem(word) for word in words]
    for relation in claims.relations:
        own = relation_words(relation).removeprefix("number of ").split()
        preposition = own.pop() if len(own) > 1 and is_filler(own[-1]) else ""
        wanted = [stem(word) for word in own]
        if all(map(is_filler, own)) or wanted == [stem("building")]:
            continue
        for start in (each for each in range(len(words)) if stems[each : each + len(wanted)] == wanted):
            end = start + len(wanted)
            known = [each for each in MEANINGS.values() if each.asks.fullmatch(" ".join(words[start:end]))]
            same = [each for each in MEANINGS.values() if each.relations.fullmatch(relation_words(relation))]
            # "Year built" means what "built" does, but "street address" is narrower than "where".
            is_general = len(own) > 1 and same and same[0].holds in ("year", "who")
            if preposition != "by" and words[end : end + 1] == [preposition] and not known:
                end += 1
            cue = Piece("cue", start, end, meaning=same[0] if is_general else meaning_of_relation(relation))
            yield (3.5 if any(map(claims.meaning, known)) else 2.5), cue
