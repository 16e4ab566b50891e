"""Which thing in a source's new version is which in its last, where ids may be only running numbers."""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping

from veduta.readers.drafts import EntityDraft
from veduta.readers.geometry import metres_between
from veduta.readers.names import is_web_address, name_key
from veduta.store.entities.resolution import SAME_PLACE

_NUMBERED = re.compile(r"[^/]*\d")  # "7", "B007" and "layer.7", but not a map's "node/7"
_SAME_POINT = 10.0  # metres
_SAME_NAME = 0.85  # as alike as a name and its misspelling


def pair_versions(old: Mapping[str, EntityDraft], new: Mapping[str, EntityDraft]) -> dict[str, str]:
    """For each key in `new` whose thing was in `old`, the key that it had there."""
    pairs = {key: key for key in new if key in old and not _is_numbered(new[key])}
    by_name = defaultdict(list)
    for key, draft in old.items():
        if _is_numbered(draft):
            by_name[name_key(draft.name)].append(key)
    candidates = sorted(
        (_distance(old[was], draft) or 0, old[was].facts != draft.facts, was != key, key, was)
        for key, draft in new.items()
        if _is_numbered(draft)
        for was in _worth_comparing(by_name[name_key(draft.name)], key, old, draft)
    )
    taken = set()
    for metres, _, _, key, was in candidates:
        if key not in pairs and was not in taken and (key == was or metres <= SAME_PLACE):
            pairs[key] = was
            taken.add(was)
    have_shifted = any(key != was for key, was in pairs.items())
    for key in (new.keys() & old.keys()) - pairs.keys() - taken:
        # Under a new name, it takes more than a plain number to be the same thing.
        if not (have_shifted or key.isdecimal()) or _is_renamed(old[key], new[key], have_shifted):
            pairs[key] = key
    return pairs


def _worth_comparing(
    namesakes: list[str], key: str, old: Mapping[str, EntityDraft], draft: EntityDraft
) -> list[str]:
    """A map may have thousands of one name, and mostly they have not moved."""
    return [key] if old.get(key) == draft else namesakes


def _is_numbered(draft: EntityDraft) -> bool:
    return bool(draft.key and _NUMBERED.fullmatch(draft.key) and not is_web_address(draft.key))


def _is_renamed(old: EntityDraft, new: EntityDraft, have_shifted: bool) -> bool:
    if (metres := _distance(old, new)) is not None:
        return metres <= _SAME_POINT
    return (
        old.name in new.other_names
        or difflib.SequenceMatcher(None, name_key(old.name), name_key(new.name)).ratio() >= _SAME_NAME
        or (not have_shifted and len(old.facts) > 1 and old.facts == new.facts)
    )


def _distance(old: EntityDraft, new: EntityDraft) -> float | None:
    return metres_between(old.position, new.position) if old.position and new.position else None
