"""A row's date, which may be spread over several columns or given twice."""

from dataclasses import replace
from typing import Any

from veduta.readers import headings
from veduta.readers.catalogues.columns import Roles
from veduta.readers.dates import DateColumn, parse_date, says_no_date
from veduta.readers.dates.period import DIGITAL_CAMERAS, DateRange
from veduta.readers.tables import Table


class Dater:
    def __init__(self, table: Table, roles: Roles, day_first: bool | None, problems: list[str]) -> None:
        self._roles, self._problems = roles, problems
        self._columns = {}
        for header in roles.get("date", []) + roles.get("date_start", []):
            index = table.header.index(header)
            self._columns[header] = DateColumn(header, (row.cells[index] for row in table.rows), day_first)

    def read(self, number: int, left: dict[str, str]) -> dict[str, DateRange | None]:
        """Takes the cells that it uses out of `left`.

        An empty cell says nothing. `n.d.` or an unreadable date gives None, which keeps a scan's own
        date from passing for the photograph's.
        """
        filled = [header for header in self._columns if header in left]
        for header in filled:
            text, used = self._compose(header, left)
            date = None if says_no_date(left[header]) else self._columns[header].read(text)
            if date is None:
                continue
            self._check(number, header, date, {other: left[other] for other in filled if other != header})
            if flag := self._header("approximate", left):
                date = replace(
                    date, approximate=date.approximate or not headings.cell_is(left.pop(flag), "no")
                )
            for each in used:
                del left[each]
            return {"date": date}
        if (end := self._header("date_end", left)) and all(says_no_date(left[header]) for header in filled):
            until = parse_date(left[end])
            if until and until.latest:
                return {"date": DateRange(f"–{left.pop(end)}", None, until.latest, until.approximate)}
        if filled and not says_no_date(text := left[filled[0]]):
            advice = "It is kept as text."
            if self._columns[filled[0]].holds_day_numbers:
                advice = "If it is a spreadsheet's serial number, format the column as dates and save again."
            self._problems.append(f"Row {number}: {text[:80]!r} cannot be read as a date. {advice}")
        return {"date": None} if filled else {}

    def _header(self, role: str, left: dict[str, str]) -> str | None:
        return next((header for header in self._roles.get(role, ()) if header in left), None)

    def _compose(self, header: str, left: dict[str, str]) -> tuple[str, list[str]]:
        text, used = left[header], [header]
        end = self._header("date_end", left) if header in self._roles.get("date_start", ()) else None
        if end and not says_no_date(left[end]):
            text, used = text if left[end] == text else f"{text} – {left[end]}", [header, end]
        elif len(text) == 4 and (month := self._header("month", left)):
            used += filter(None, (month, self._header("day", left)))
            parts = [left[each] for each in used]
            text = "-".join(part.zfill(2) for part in parts) if parts[1].isdigit() else " ".join(parts[::-1])
        if qualifier := self._header("date_qualifier", left):
            text, used = f"{left[qualifier]} {text}", [*used, qualifier]
        return (text, used) if self._columns[header].read(text) else (left[header], [header])

    def _check(self, number: int, header: str, date: DateRange, others: dict[str, str]) -> None:
        column, start = self._columns[header], f"Row {number}: {date.text!r}"
        if column.order_is_unsettled(date.text):
            self._problems.append(
                f"{start} may have the day or the month first, so its range covers both. "
                f"Settle it with --column 'date_dmy={header}' or 'date_mdy={header}'."
            )
        if column.century_is_unsettled(date.text):
            year = (date.earliest or date.latest or "")[:4]
            self._problems.append(
                f"{start} has a two-digit year, read as {year}. Write it in full if that is wrong."
            )
        for other, text in others.items():
            second = self._columns[other].read(text)
            if second and not _overlap(date, second) and other not in self._roles.get("date_start", ()):
                self._problems.append(f"{start} is used, but column {other!r} says {text!r}.")


def mark_undated_prints(rows: list[dict[str, Any]]) -> None:
    """Where nearly all dates are from before digital cameras, an undated row is a print too."""
    days = [date.latest or date.earliest for fields in rows if (date := fields.get("date"))]
    if len(days) >= 5 and sum(day < DIGITAL_CAMERAS for day in days) >= 0.9 * len(days):
        for fields in rows:
            if "date" not in fields:
                fields["is_print"] = True


def _overlap(first: DateRange, second: DateRange) -> bool:
    return max(first.earliest or "", second.earliest or "") <= min(first.latest or "9", second.latest or "9")
