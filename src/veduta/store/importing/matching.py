"""Which files a row means. Rules run from strict to loose, and none takes a file that a stricter one gave."""

import operator
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import unquote

from veduta.readers.catalogues.files import has_extension, telling_endings, without_extension

UNFIT_IN_NAMES = re.compile(r'[\0-\x1f\\:*?"<>|]')
"""Some disks refuse these, and an upload then has a dash in their place."""


class Names(NamedTuple):
    """What a row's files may be called."""

    files: list[str]
    other_files: list[str]
    ids: list[str]
    photo_id: str | None


@dataclass
class Match:
    photos: set[str] = field(default_factory=set)
    settled: bool = False  # by the very names, so that no file added later could fit better
    rivals: list[str] = field(default_factory=list)  # paths that fit equally well, of which none was taken
    doubtful: set[str] = field(default_factory=set)  # photos that it may mean too, which a closed row closes
    fits_elsewhere: bool = False  # its name is that of another delivery's file, which it did not take


class Kinship(NamedTuple):
    """How the catalogue that already describes a photo stands to the one being matched."""

    repeated: float = 0  # the share of it that the new one says again, if that is most
    contradicted: bool = False
    same_path: bool = False


class _Merit(NamedTuple):
    """What speaks for a file among its namesakes, the strongest first."""

    folders_named: int
    is_added: bool
    repeated: float
    nearness: int
    is_uncontradicted: bool
    same_path: bool
    is_spelt_so: bool


class _File(NamedTuple):
    path: str
    folded: str
    photo_id: str


def shared_folders(first: str, second: str) -> int:
    """How near two files lie."""
    return _shared_start(PurePath(first).parent.parts, PurePath(second).parent.parts)


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second)))


class Matcher:
    def __init__(
        self,
        files: Iterable[tuple[str, str]],
        catalogue: str,
        added: Sequence[Path] = (),
        kinships: Callable[[], Mapping[str, Kinship]] = dict,
    ) -> None:
        """`files` are (path, photo id). `kinships` is by photo, and is called only if there are namesakes."""
        self._kinships = kinships
        self._passed_over: list[tuple[_File, Match, bool]] = []  # and whether it came with the catalogue
        self._files = [_File(path, _fold(path.replace(os.sep, "/")), photo_id) for path, photo_id in files]
        self._catalogue, self._added = catalogue, set(added)
        self._by_name, self._by_stem = defaultdict(list), defaultdict(list)
        for file in self._files:
            name = file.folded.rpartition("/")[2]
            self._by_name[name].append(file)
            self._by_stem[_stem(name)].append(file)
        self._taken: set[str] = set()

    def match(self, rows: Sequence[Names]) -> list[Match]:
        matches = [Match() for _ in rows]
        if not self._files:
            return matches
        known = {file.photo_id for file in self._files}
        for names, match in zip(rows, matches, strict=True):
            if names.photo_id in known:
                match.photos, match.settled = {str(names.photo_id)}, True
        endings = telling_endings(path for names in rows for path in names.files)
        for paths_of, is_exact in (
            (lambda names: [path for path in names.files if "/" in endings[path]], True),
            (lambda names: names.files, True),
            (lambda names: names.files, False),
        ):
            self._by_names(rows, matches, paths_of, endings, is_exact)
        others = telling_endings(path for names in rows for path in names.other_files)
        self._by_names(rows, matches, lambda names: names.other_files, others, is_exact=False)
        self._by_numbers(rows, matches)
        if self._passed_over:
            self._mind_other_deliveries(matches)
        return matches

    def _mind_other_deliveries(self, matches: list[Match]) -> None:
        described, matched = self._kinships(), {photo for match in matches for photo in match.photos}
        for file, match, came_with_it in self._passed_over:
            if came_with_it and file.photo_id not in matched and file.photo_id not in described:
                match.doubtful.add(file.photo_id)
        # A row whose own file is missing must not fall back on a folder that the other rows passed over.
        votes = Counter(_folder(file) for file, _, _ in self._passed_over if file.photo_id in described)
        votes.subtract(_folder(file) for file in self._files if file.photo_id in matched)
        welcome = {file.photo_id for file in self._files if votes[_folder(file)] <= 0}
        for match in matches:
            if foreign := {each for each in match.photos - welcome if each in described}:
                match.photos, match.settled, match.fits_elsewhere = match.photos - foreign, False, True

    def _by_names(
        self,
        rows: Sequence[Names],
        matches: list[Match],
        paths_of: Callable[[Names], list[str]],
        endings: dict[str, str],
        is_exact: bool,
    ) -> None:
        index, form = (self._by_name, str) if is_exact else (self._by_stem, _stem)
        taken = set()
        for names, match in zip(rows, matches, strict=True):
            if match.settled or match.rivals or (match.photos and len(names.files) < 2):
                continue
            found = []
            for path in paths_of(names):
                folder, _, name = _fold(endings[path]).rpartition("/")
                fitting = index.get(form(name)) or index.get(form(unquote(name)), [])
                fitting = [
                    file
                    for file in fitting
                    if file.path not in self._taken
                    and file.folded.rpartition("/")[0].endswith(f"/{folder}" if folder else "")
                ]
                found.append(self._choose(fitting, path, match))
            match.photos |= {file.photo_id for files in found for file in files}
            match.settled = is_exact and len(found) == len(names.files) > 0 and all(found)
            taken |= {file.path for files in found for file in files}
        self._taken |= taken

    def _by_numbers(self, rows: Sequence[Names], matches: list[Match]) -> None:
        """A file goes to the longest inventory number that its name starts with."""
        free = [file for file in self._files if file.path not in self._taken]
        if not free:
            return
        by_number: dict[tuple[str, ...], list[Match]] = defaultdict(list)
        for names, match in zip(rows, matches, strict=True):
            for number in _numbers(names):
                # A row that has its file still keeps a shorter number from taking its copies.
                by_number[number] += [] if match.photos or match.rivals else [match]
        fitting = defaultdict(list)
        for file in free:
            parts = _parts(_stem(file.folded.rpartition("/")[2]))
            starts = (parts[:length] for length in range(len(parts), 0, -1))
            # Only a number may be followed by more: "hall" is not "hall of fame", nor "12" "12 May 1923".
            for start in (each for each in starts if each in by_number):
                if start == parts or _is_distinctive(start, file):
                    fitting[start].append(file)
                break
        for number, files in fitting.items():
            by_name = defaultdict(list)
            for file in files:
                by_name[file.folded.rpartition("/")[2]].append(file)
            for match in by_number[number]:
                for namesakes in by_name.values():
                    match.photos |= {file.photo_id for file in self._choose(namesakes, "", match)}

    def _choose(self, files: list[_File], path: str, match: Match) -> list[_File]:
        """A TIFF and a JPEG of one name are both meant. Of two pictures with one name, only one can be."""
        if len(files) < 2:
            return files
        merits = [self._merit(file, path) for file in files]
        top = max(merits)
        best = [file for file, merit in zip(files, merits, strict=True) if merit == top]
        if len({file.photo_id for file in best}) > len({file.folded.rpartition(".")[2] for file in best}):
            match.rivals += [file.path for file in best]
            match.doubtful |= {file.photo_id for file in best}
            return []
        for file, merit in zip(files, merits, strict=True):
            if merit != top and merit.folders_named == top.folders_named:
                is_below = PurePath(file.path).is_relative_to(PurePath(self._catalogue).parent)
                self._passed_over.append((file, match, merit.is_added or (is_below and not self._added)))
        return best

    def _merit(self, file: _File, path: str) -> _Merit:
        folders = [each.split("/")[-2::-1] for each in (file.folded, _fold(path))]
        place, kinship = Path(file.path), self._kinships().get(file.photo_id, Kinship())
        return _Merit(
            folders_named=_shared_start(*folders),
            is_added=not self._added.isdisjoint((place, *place.parents)),
            repeated=kinship.repeated,
            nearness=shared_folders(file.path, self._catalogue),
            is_uncontradicted=not kinship.contradicted,
            same_path=kinship.same_path,
            is_spelt_so=place.name == path.rpartition("/")[2],
        )


def _folder(file: _File) -> str:
    return file.folded.rpartition("/")[0]


def _fold(text: str) -> str:
    return UNFIT_IN_NAMES.sub("-", unicodedata.normalize("NFC", text).casefold())


def _stem(name: str) -> str:
    return without_extension(name).rstrip()


def _parts(text: str) -> tuple[str, ...]:
    """Equal for `BA 1977/195` and `ba_1977-0195`: names cannot hold every sign, and Excel drops zeros."""
    return tuple(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", _fold(text)))


def _numbers(names: Names) -> set[tuple[str, ...]]:
    bare = [path for path in names.files if not has_extension(path)]
    # Beside a file column, a plain number only counts rows: row 4 does not mean 4.jpg.
    ids = [each for each in names.ids if not (names.files and each.isdigit())]
    return {parts for each in bare + ids if (parts := _parts(each))}


def _is_distinctive(number: tuple[str, ...], file: _File) -> bool:
    if len(number) > 1:
        return any(map(str.isdigit, number))
    return re.match(r"\d{3}", file.folded.rpartition("/")[2]) is not None
