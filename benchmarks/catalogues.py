"""How real catalogues are read and linked, and how long a large one takes.

python -m benchmarks.catalogues DATA readings
python -m benchmarks.catalogues DATA linking [--library DIR]
python -m benchmarks.catalogues DATA speed

DIR holds the libraries iowa/ and idaho/, photos only. They are copied, not changed.
"""

import csv
import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.harness import arguments
from veduta import Library
from veduta.readers.catalogues.reading import InspectedRecord
from veduta.readers.tables import read_table
from veduta.store.importing import import_catalogue

Check = tuple[str, object, object]  # what, found, expected

# From the data's SOURCE.md: the record count; the file, title and date columns; and dates by row id.
# A date is EARLIEST..LATEST, with ~ if approximate.
SHEETS = {
    "idaho-campus-photos": (3115, "filename", "title", "date", {"campus00001": "1939-01-01..1939-12-31~"}),
    "idaho-campus-buildings": (142, None, "title", "archival_date", {
        "administrationbuildingnew": "1907-01-01..",
        "danobrientrackandfieldcomplex": "1970-01-01..",
        "navyquonset": "1940-01-01..1971-12-31",
        "ldsinstitute": None,
    }),
    "columbia-butler-library": (100, "native_jpg", "title", "_date", {
        "2": "1933-10-07..1933-10-07",
        "47": "1932-06-01..1932-06-30",
        "7": "1988-09-17..1988-09-17",
        "4": "..1931-12-31",
        "10": "1933-01-01..1934-12-31~",
        "24": "1934-08-20..1934-09-19",
    }),
    "wsu-barkhuff": (281, "filename", "title", "date", {
        "0": "1892-01-01..1892-12-31~",
        "121": "1890-01-01..1899-12-31",
        "126": "1800-01-01..1899-12-31",
        "131": "1894-01-01..1910-12-31",
        "189": "1898-05-02..1898-05-02",
    }),
    "leipzig-stadtarchiv": (51, "URL Datei", "Bezeichnung", "Datierung", {
        "BA_1977-195": "..1897-12-31",
        "BA_1977-2147": "1920-01-01..1920-12-31~",
        "BA_1985-19334": "1909-01-01..",
        "BA_1981-11758": "1913-07-01..1913-07-31",
    }),
    "haiti-citadelle": (4, "* File Name", "* Title", "* Date Created (human readable)", {
        "Ispan_plan_0022.tif": "1978-10-01..1978-10-31",
        "Ispan_plan_0289.tif": "1987-08-08..1987-08-08",
        "Ispan_plan_0857.tif": "1984-08-01..1984-08-31",
    }),
    "bogota-museogif": (20, "filename", "title", "date", {
        "demo_24-2-1": "1701-01-01..1800-12-31",
        "demo_24-2-3": "1901-01-01..2000-12-31",
        "demo_24-8": "1940-01-01..2017-12-31",
    }),
    "notre-dame-bagby": (1057, "file_name", "label", "_date", {
        "gbby-57g008": None,
        "gbby-45g097": "1920-01-01..1929-12-31",
        "gbby-45g028": "1920-01-01..1939-12-31",
        "gbby-45g001": "1931-01-01..1933-12-31",
    }),
    "florida-hurricane-donna": (32, "File Name", "Title", "date", {}),
    "collectionbuilder-compound": (34, "object_location", "title", "date", {}),
}  # fmt: skip


def written(record: InspectedRecord) -> str | None:
    date = record.date
    return date and f"{date.earliest or ''}..{date.latest or ''}{'~' * date.approximate}"


def readings(data: Path, scratch: Path) -> Iterator[Check]:
    library, records = Library(scratch / "library"), {}
    for name, (count, *headers, dates) in SHEETS.items():
        found = library.inspect(data / "spreadsheets" / f"{name}.csv")
        records[name.partition("-")[0] + ("-buildings" if "buildings" in name else "")] = found.records
        yield f"{name}: records", len(found.records), count
        yield f"{name}: columns", [found.columns.get(role) for role in ("file", "title", "date")], headers
        for key, expected in dates.items():
            yield f"{name}: date of {key}", written(row_of(found.records, key)), expected

    both, first = row_of(records["idaho"], "campus03083"), records["idaho"][0]
    farms = row_of(records["idaho-buildings"], "universityfarms")
    yield "both coordinates in a cell", (both.latitude, both.longitude), (46.726788, -117.006543)
    yield "coordinates as a location", (farms.latitude, farms.longitude), (46.730455, -117.031571)
    yield "subjects and building", (len(first.keywords), first.entities), (5, ["universityfarms"])
    yield "four names in a cell", len(row_of(records["leipzig"], "BA_1977-3281").entities), 4
    places = {record.extra["Place of Origin"] for record in records["haiti"]}
    yield "Windows-1252", places, {"Cap-Haitien, Milot (Haïti)"}
    yield "a stray space", row_of(records["bogota"], "demo_24-2-1").file, "Castas del siglo XXI.gif"
    twins = {row_of(records["bogota"], key).file for key in ("demo_24-3", "demo_24-2-3")}
    yield "two records, one file", twins, {"Las_verdaderas_libertadoras.gif"}
    flood = records["florida"][1]
    yield "Circa 1960's", written(flood), "1960-01-01..1969-12-31~"
    yield "three subjects, a print size", (len(flood.keywords), flood.extra["format"]), (3, "5x8")
    group = row_of(records["collectionbuilder"], "demo_021")
    link = "Black History at the University of Idaho Digital Collection (https://www.lib.uidaho.edu/blackhistory/)"
    yield "a group with HTML", (group.is_entity, link in group.extra["source"]), (False, True)
    yield "a path from the site's root", records["collectionbuilder"][0].file, "demo_001.jpg"

    import_catalogue(library.store, data / "spreadsheets" / "idaho-campus-buildings.csv")
    architects = {
        e.name: [f.object for f in e.facts if f.relation == "architect"] for e in library.entities()
    }
    found_architects = [architects[name] for name in ("Administration Building (Old)", "LDS Institute")]
    yield "architects", found_architects, [["G.W. Babcock"], []]


def row_of(records: list[InspectedRecord], key: str) -> InspectedRecord:
    def keys(record: InspectedRecord) -> list[str | None]:
        return [record.identifier, record.file, *map(record.extra.get, ("objectid", "index-id"))]

    return next(record for record in records if key in keys(record))


def linking(data: Path, scratch: Path, ready: Path | None) -> Iterator[Check]:
    def added(name: str, folder: Path) -> Library:
        if ready:
            shutil.copytree(ready / name, scratch / name)
        library = Library(scratch / name)
        library.add(folder / "photos", metadata=folder / "metadata.csv")
        return library

    folder = data / "archives" / "iowa-state-buildings"
    iowa, labels = added("iowa", folder), [row.cells for row in read_table(folder / "labels.csv").rows]
    linked = sum(name in iowa.photo(folder / "photos" / file).entities for file, name in labels)
    yield "Iowa: files linked to their building", linked, 132
    yield "Iowa: buildings with photos", sum(entity.photos > 0 for entity in iowa.entities()), 31
    yield "Iowa: uncatalogued files left alone", sum(not photo.entities for photo in iowa.photos()), 10
    idaho = added("idaho", data / "archives" / "idaho-towns")
    described = sum(bool(photo.title and photo.date and photo.latitude) for photo in idaho.photos())
    yield "Idaho: photos with title, date and position", described, 198
    yield "Idaho: postcards taken for places", len(idaho.entities()), 0


def speed(data: Path, scratch: Path, rows: int) -> None:
    """The Idaho campus catalogue (27 columns), repeated under new names, with a photo for every row."""
    table = read_table(data / "spreadsheets" / "idaho-campus-photos.csv")
    names, file = [f"p{number:06}" for number in range(rows)], scratch / "large.csv"
    with file.open("w", newline="", encoding="utf-8") as output:
        writer = csv.writer(output)
        writer.writerow(table.header)
        for name, row in zip(names, cycle(table.rows)):
            writer.writerow(cell.replace(row.cells[0], name) for cell in row.cells)
    library = Library(scratch / "library")
    library.store.create()
    with library.store.transaction() as db:  # records alone: importing opens no picture
        values = [(name, str(scratch / f"{name}.jpg")) for name in names]
        db.executemany(
            "INSERT INTO photos (id, checksum, path, width, height) VALUES (?1, ?1, ?2, 1, 1)", values
        )
        db.executemany("INSERT INTO files VALUES (?2, ?1, 0, 0)", values)
    print(f"{rows:,} rows, {file.stat().st_size / 1e6:.0f} MB")
    for task, job in (
        ("read", lambda: len(library.inspect(file).records)),
        ("read, match and describe", lambda: import_catalogue(library.store, file).described),
    ):
        start, processor = time.perf_counter(), time.process_time()
        count = job()
        wall, cpu = time.perf_counter() - start, time.process_time() - processor
        print(f"{task} {count:,}: {wall:.1f} s ({cpu:.1f} s of CPU)")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("figure", choices=("readings", "linking", "speed"))
    parser.add_argument("--rows", type=int, default=100_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        if given.figure == "speed":
            return speed(given.data, scratch, given.rows)
        is_readings = given.figure == "readings"
        checks = list(
            readings(given.data, scratch) if is_readings else linking(given.data, scratch, given.library)
        )
    for what, found, expected in checks:
        print(f"{what}: {found}" + ("" if found == expected else f"  WRONG, expected {expected}"))
    right = sum(found == expected for _, found, expected in checks)
    print(f"{right} of {len(checks)} right")
    raise SystemExit(right < len(checks))


if __name__ == "__main__":
    main()
