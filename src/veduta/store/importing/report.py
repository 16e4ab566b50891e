"""What an import did, for programs and for people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from veduta.text import counted

_EXAMPLES = 5
_PROBLEMS = 20


@dataclass(frozen=True)
class UnmatchedRow:
    row: int
    name: str  # the file name or inventory number that it gives


@dataclass(frozen=True)
class CatalogueReport:
    columns: dict[str, str]  # role to header
    rows: int
    described: int  # photos that have a row in this catalogue
    entities: int  # rows that describe a place
    changed: list[str]  # ids of the photos whose record changed
    unmatched_rows: list[UnmatchedRow]
    unmatched_files: list[Path]
    problems: list[str]


def report_lines(report: CatalogueReport) -> Iterator[str]:
    yield from column_lines(report.columns)
    places = f" and {counted(report.entities, 'place')}" if report.entities else ""
    yield f"Read {counted(report.rows, 'row')}, describing {counted(report.described, 'photo')}{places}."
    if rows := [f"{row.name or 'no name'} (row {row.row})" for row in report.unmatched_rows]:
        yield f"No file for {counted(len(rows), 'row')}, kept for photos added later: {_some(rows)}"
    if files := [path.name for path in report.unmatched_files]:
        yield f"No row for {counted(len(files), 'file')}: {_some(files)}"
    yield from problem_lines(report.problems)


def column_lines(columns: Mapping[str, str]) -> Iterator[str]:
    yield "Columns (correct one with --column ROLE=HEADER):"
    yield from (f"  {role:<15}{header}" for role, header in columns.items())


def problem_lines(problems: Sequence[str]) -> Iterator[str]:
    yield from problems[:_PROBLEMS]
    if len(problems) > _PROBLEMS:
        yield f"And {counted(len(problems) - _PROBLEMS, 'more problem')}; --json lists them all."


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_EXAMPLES]) + (", …" if len(names) > _EXAMPLES else "")
