"""The entities that a query means through their facts."""

import re
from collections import defaultdict

from veduta.readers.names import is_proper, name_key, phrases, without_brackets, word_spans, words
from veduta.store.database import Store
from veduta.store.entities.lookup import Naming
from veduta.store.entities.records import get_entities

_LONGEST_VALUE = 300  # characters: past this it is prose, which mentions much that is not so of its subject
_PROSE = re.compile(r"descri|source|comment|summary|note|histor", re.IGNORECASE)
_THINGS = set(words("building buildings structure structures work works places sites monuments architecture"))
_MAKING = set(words("by designed built made constructed architect architects"))
_JOINING = set(words("the all a of in on s that which were was from after named style"))


def entities_related_in(store: Store, text: str) -> list[Naming]:
    """For "buildings by Proudfoot & Bird": the entities with a fact that names that firm.

    The span takes in the words that only lead to the name. Part of a name ("by Dunham") or a single word
    ("Brutalist buildings") counts only beside such words, so that "white house" stays a picture to look for.
    """
    spans, asked = word_spans(text), list(phrases(text))
    said, keys = {word for word, _, _ in spans}, {key for key, _, _ in asked}
    subjects: dict[str, list[int]] = defaultdict(list)
    relation_words: dict[str, set[str]] = defaultdict(set)
    for subject_id, relation, value in _facts_with(store, said - _JOINING - _MAKING - _THINGS):
        own = set(words(relation))
        is_asked_for = bool(
            said & (_MAKING | {"style"} | own - _JOINING) or (said & _THINGS and "style" in own)
        )
        for key, start, end in phrases(value):
            if key in keys and is_proper(value[start:end]):
                parts = set(words(value[start:end]))
                is_whole = key == name_key(without_brackets(value)) and (len(parts) > 1 or said & _THINGS)
                if (is_whole or is_asked_for) and parts - _JOINING - _MAKING - _THINGS:
                    subjects[key].append(subject_id)
                    relation_words[key].update(own)
    chosen: list[Naming] = []
    for key, start, end in sorted(asked, key=lambda each: -len(each[0])):
        # "A house by the lake" does not mean Lake & Sons: a maker's name takes no article.
        is_common = text[start:end].islower() and words(text[:start])[-1:] in (["the"], ["a"])
        if (
            key in subjects
            and not is_common
            and all(end <= each.start or each.end <= start for each in chosen)
        ):
            leading = _THINGS | _MAKING | _JOINING | relation_words[key]
            entities = get_entities(store, dict.fromkeys(subjects[key]))
            chosen.append(Naming(entities, *_widened(spans, start, end, leading)))
    return sorted(chosen, key=lambda naming: naming.start)


def _facts_with(store: Store, wanted: set[str]) -> list[tuple[int, str, str]]:
    longest = sorted(wanted, key=len)[-30:]
    # LIKE folds no accents, so every value that has one is looked at.
    likely = " OR ".join(["object LIKE ?"] * len(longest) + ["object GLOB '*[^ -~]*'"])
    rows = store.db.execute(
        f"SELECT subject_id, relation, object FROM facts WHERE length(object) < ? AND ({likely}) ORDER BY id",
        (_LONGEST_VALUE, *(f"%{word}%" for word in longest)),
    )
    return [tuple(row) for row in rows if not _PROSE.search(row[1]) and wanted.intersection(words(row[2]))]


def _widened(spans: list[tuple[str, int, int]], start: int, end: int, over: set[str]) -> tuple[int, int]:
    for word, begins, _ in reversed([span for span in spans if span[2] <= start]):
        if word not in over:
            break
        start = begins
    for word, _, ends in [span for span in spans if span[1] >= end]:
        if word not in over:
            break
        end = ends
    return start, end
