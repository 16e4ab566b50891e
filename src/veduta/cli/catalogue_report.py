"""How `add` and `inspect` tell people what was read in a catalogue."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from veduta.text import counted

if TYPE_CHECKING:
    from veduta import CatalogueReport

_EXAMPLES = 5
_PROBLEMS = 20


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
