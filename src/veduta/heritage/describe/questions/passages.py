"""Sentences of an entity's descriptions and notes that say what was asked. They are only ever quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from veduta.heritage.describe.questions.claims import NOTE, Claim, Claims, year_in
from veduta.heritage.describe.questions.vocabulary import MEANINGS, Meaning, plain_words, stem
from veduta.readers.names import name_key, phrases, without_brackets
from veduta.store.entities import Entity

_SENTENCE_END = re.compile(
    r"(?<![A-Z]\.)(?<!\b(?:Mr|Dr|St|ca|Co|sq|No|Ag)\.)(?<!\b(?:Mrs|Gen|Ave|Nov|Jan|Feb|Aug|Oct|Dec)\.)"
    r"(?<!\b(?:Prof|Sept|Thos)\.)(?<=[.!?])\s+(?=[A-Z\"“(])|\s*\n\s*"
)
_AMOUNT = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|single)"
_CAUSE = re.compile(
    r"\b(?:because|due to|to (?:make|permit|allow|provide)|so that|in order to|for|after|fire)\b"
)
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][\w.]*(?: [A-Z&][\w.]*)+")
_NOT_ABOUT_IT = re.compile(r"source|credit|location|coordinates|category")
_VERB = re.compile(r" (?:was|were|had|burned|burnt|caught|opened|cost)\b")
_PREPOSITION = re.compile(r"\b(?:as|of|to|in|at|from|by|with|for|near) (?:the )?$")
_OF_ITSELF = ("start", "finish", "end", "fire", "fate", "architect", "builder", "cost")


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(text) if each.strip()]


def passages(
    claims: Claims, entity: Entity, meanings: Sequence[Meaning], words: Sequence[str], asks: str
) -> list[Claim]:
    """Each holds all the words, speaks of all the meanings, and has the kind of thing that was asked for."""
    stems, found = {stem(word) for word in words}, []
    own = {m.name: {claim.source for claim in claims.meaning(m).get(entity.id, [])} for m in meanings}
    for claim, sentence in _sentences_of(claims, entity):
        said = plain_words(sentence)
        text = " ".join(said)
        if (
            all(m.prose.search(text) or claim.source in own[m.name] for m in meanings)
            and stems <= set(map(stem, said))
            and _holds_an_answer(sentence, text, asks, meanings, words)
            and not (any(m.name in _OF_ITSELF for m in meanings) and _is_about_another(claims, entity, text))
        ):
            found.append(replace(claim, value=sentence, value_id=None, grade=NOTE))
    return found


def _sentences_of(claims: Claims, entity: Entity) -> Iterator[tuple[Claim, str]]:
    names = {claim.source for claim in claims.of(entity, MEANINGS["names"]) if len(claim.value.split()) < 4}
    for claim in claims.stated_of[entity.id]:
        if not _NOT_ABOUT_IT.search(claim.relation) and claim.source not in names:
            yield from ((claim, each) for each in sentences(claim.value) if not each.startswith("Credit"))


def _holds_an_answer(
    sentence: str, text: str, asks: str, meanings: Sequence[Meaning], words: Sequence[str]
) -> bool:
    if asks == "when":
        return year_in(sentence) is not None
    if asks == "who":
        return bool(_NAME.search(sentence)) or any(meaning.name == "resident" for meaning in meanings)
    if asks == "why":
        return bool(_CAUSE.search(text))
    if asks == "count":  # the number must be of the thing that is counted
        counted = [re.escape(stem(word)) for word in words[:1]] or [
            meaning.prose.pattern for meaning in meanings
        ]
        return any(re.search(rf"\b{_AMOUNT} (?:\w+ ){{0,2}}{each}", text) for each in counted)
    return asks != "much" or bool(re.search(r"[$£€] ?\d|\d (?:dollars|pounds|euros)", sentence))


def _is_about_another(claims: Claims, entity: Entity, text: str) -> bool:
    """A description also tells when the house next door burned down: "in 1902 Old Main was destroyed"."""
    own = {name_key(without_brackets(name)) for name in (entity.name, *entity.other_names)}
    for key, start, end in phrases(text):
        is_subject = _VERB.match(text, end) and not _PREPOSITION.search(text[:start])
        if is_subject and key not in own and claims.is_name(key):
            return True
    return False
