"""A file's bytes as grids of text: one for a CSV file, one for each sheet of a workbook."""

import csv
import datetime
import io
import logging
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from veduta.errors import VedutaError

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000

log = logging.getLogger(__name__)

Grid = list[list[str]]
Grids = dict[str, Grid]  # by sheet name

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What spreadsheet programs write. Every rarer candidate is one more way to misread a short file.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "gb18030", "big5hkscs", "cp949"),
)
_FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})[^>/]*>')
_FILLED_ROW = re.compile(rb'<c r="[A-Z]{1,3}(\d{1,7})"[^>/]*>')
_QUOTED_CELL = re.compile(r'[,;\t|]"')
_SEPARATORS = "\t;,|"  # of two that cut equally well the first is taken, since text has commas of its own
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class TableError(VedutaError):
    """A spreadsheet cannot be read. The message names the file and the cause."""


def read_grids(path: Path) -> Grids:
    """What the file holds decides how it is read, not its extension."""
    try:
        _check_size(path, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror}.") from error
    grids = _workbook(path, data) if data.startswith(_WORKBOOK_SIGNATURES) else {"": _delimited(path, data)}
    if sum(map(len, grids.values())) > MAX_ROWS:
        raise TableError(f"{path} has more than {MAX_ROWS:,} rows, which is the limit. Split it.")
    return grids


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{path} holds more than {MAX_BYTES // 10**6} MB, which is the limit. Split it.")


def _workbook(path: Path, data: bytes) -> Grids:
    from python_calamine import CalamineError, CalamineWorkbook

    can_merge = b"opendocument" not in data[:100]  # calamine does not read an ods file's merged cells
    grids = {}
    try:
        if data.startswith(b"PK"):
            _check_unpacked(path, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=can_merge)
            grid = grids[name] = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            # A cell that is merged down several rows speaks for each of them.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if can_merge else ():
                for row in grid[top + 1 : bottom + 1]:
                    row[left : left + 1] = grid[top][left : left + 1]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise TableError(f"{path} cannot be opened as a workbook: {error}.") from error
    return grids


def _check_unpacked(path: Path, archive: zipfile.ZipFile) -> None:
    """A sheet is unpacked into one full rectangle, so a single stray cell can ask for all memory."""
    _check_size(path, sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            last = max(set(_FILLED_COLUMN.findall(xml)), key=_column_number, default=b"A")
            row = max(map(int, _FILLED_ROW.findall(xml)), default=1)
            if _column_number(last) * row > MAX_CELLS:
                raise TableError(
                    f"{path} has a sheet that reaches {last.decode()}{row}, past the limit of {MAX_CELLS:,} "
                    "cells. Delete any stray cells far from the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value).replace("\r\n", "\n")


def _delimited(path: Path, data: bytes) -> Grid:
    import chardet

    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise TableError(f"{path} is not a spreadsheet. Save it as CSV (UTF-8) or xlsx.")
    if not encoding.lower().startswith(("utf", "ascii")):
        log.warning("%s was read as %s. If letters look wrong, save it as CSV (UTF-8).", path.name, encoding)
    lines = io.StringIO(data.decode(encoding, "replace"), newline=None).readlines()
    csv.field_size_limit(MAX_BYTES)
    if lines and (hint := _SEPARATOR_HINT.fullmatch(lines[0])):
        lines[0], separator = "", hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(lines[:500], each))
    return list(islice(_records(path, lines, separator), MAX_ROWS + 1))


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How well a separator cuts the rows to one width. `csv.Sniffer` is misled by title rows and prose."""
    rows = list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 100))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    alike, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    # The wrong separator leaves the right one standing before a cell's opening quotation mark.
    uncut = sum(bool(row and _QUOTED_CELL.search(row[0])) for row in rows)
    return widths.total() + alike - 2 * uncut, width


def _records(path: Path, lines: list[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            yield next(reader)
        except csv.Error as error:
            # A stray quotation mark within a line costs nothing. One left open would swallow other rows.
            if reader.line_num > start + 1:
                raise TableError(
                    f"{path}: a quotation mark in the row that starts on line {start + 1} is not closed."
                ) from error
            yield next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True))
