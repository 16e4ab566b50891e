"""Check the readings of real graphs and maps, and that an export imports back unchanged.

python -m benchmarks.graphs DATA
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from veduta import Disclosure
from veduta.publish.exporting import export_graph
from veduta.readers.graphs.osm import INTEREST
from veduta.readers.graphs.reading import read_knowledge
from veduta.store.database import Store
from veduta.store.entities import Entity, entities_called, get_entity, import_graph, list_entities

Check = tuple[str, object, object]  # what, found, expected


def values(entity: Entity, relation: str) -> list[str]:
    return [fact.object for fact in entity.facts if fact.relation == relation]


def rounded(entity: Entity) -> tuple[float, ...]:
    return tuple(round(each, 6) for each in entity.position or ())


def oxpoints(store: Store) -> Iterator[Check]:
    counts = Counter(entity.category for entity in list_entities(store))
    expected = {"Library": 743, "Department": 186, "Room": 71, "College": 45, "Carpark": 42, "Museum": 7}
    yield "categories", {name: counts[name] for name in expected}, expected
    yield "buildings with a real title", counts["Building"], 318 - 75 - 46
    yield "buildings called Lodge", sum(e.category == "Building" for e in entities_called(store, "Lodge")), 42
    [manor], [keble] = entities_called(store, "Holywell Manor"), entities_called(store, "Keble College")
    yield "Holywell Manor", (manor.category, rounded(manor)), ("Building", (51.756179, -1.247592))
    yield "Keble", (values(keble, "postal code"), len(values(keble, "occupies"))), (["OX1 3PG"], 5)
    [lodge] = [get_entity(store, f.object_id) for f in keble.facts if f.relation == "primary place"]
    yield "Keble's seat", (lodge.name, rounded(lodge)), ("Lodge", (51.758769, -1.256937))
    [theatre] = entities_called(store, "Sheldonian Theatre")
    found = theatre.category, values(theatre, "street address"), rounded(theatre)
    yield "Sheldonian Theatre", found, ("Unit", ["Broad Street, Oxford"], (51.75437, -1.25503))
    [camera] = entities_called(store, "Radcliffe Camera")
    yield (
        "Radcliffe Camera",
        (camera.category, values(camera, "subset of")),
        ("Library", ["Bodleian Library"]),
    )


def isfahan(store: Store) -> Iterator[Check]:
    counts = Counter(entity.category for entity in list_entities(store))
    yield "monuments and inscriptions", (counts["Monument"], counts["Inscription"]), (11, 5)
    [mosque], [dome] = entities_called(store, "مسجد جامع اصفهان"), entities_called(store, "Saljuq Dome")
    parts = values(mosque, "is composed of")
    yield "the mosque", (mosque.name, len(parts)), ("Jameh Mosque of Isfahan", 9)
    yield "its date", values(mosque, "production date"), ["481 AH / 1088 AD"]
    yield "the dome", (dome.name, dome.name in parts), ("Taj al-Mulk Dome", True)
    [mihrab] = entities_called(store, "New Mihrab of Jameh Mosque")
    yield "New Mihrab", values(mihrab, "production date"), ["circa 1500 AD"]


def forth_bridge(store: Store) -> Iterator[Check]:
    [work] = entities_called(store, "Forth Bridge illustrations 1886-1887")
    yield "the manifest", (values(work, "shelfmark"), values(work, "canvases")), (["RB.l.229"], ["40"])
    yield "titled canvases", sum(entity.category == "canvas" for entity in list_entities(store)), 40
    yield "canvas 3", len(entities_called(store, "No. 3 - Superstructure, Fife, 15 Sept. 1886")), 1


def laocoon(store: Store) -> Iterator[Check]:
    [bronze], [painting] = entities_called(store, "Front of Bronze"), entities_called(store, "Painting")
    yield "the bronze", (bronze.position, values(bronze, "width")), ((34.0776376, -118.4745559), ["2315"])
    yield "the painting", painting.position, (38.8920717, -77.0199025)


def map_counts(path: Path, expected: tuple[int, int, int, int]) -> Iterator[Check]:
    drafts = read_knowledge(path).drafts
    tags = {draft.key: {fact.relation for fact in draft.facts} for draft in drafts}
    kinds = Counter(key.partition("/")[0] for key, each in tags.items() if each & set(INTEREST))
    found = kinds["node"], kinds["way"], kinds["relation"], sum("building" in each for each in tags.values())
    yield "points of interest (nodes, ways, relations) and buildings", found, expected
    yield "without a position", sum(not draft.position for draft in drafts), 0


def contents(store: Store) -> Counter:
    return Counter(
        (
            e.name,
            frozenset(e.other_names),
            e.category,
            e.position,
            frozenset((f.relation, f.object) for f in e.facts),
        )
        for e in list_entities(store)
    )


def round_trip(store: Store, name: str) -> Check:
    copy = Store(store.folder / f"from-{name}")
    import_graph(copy, export_graph(store, store.folder / name, Disclosure(private=True)).path)
    before, after = contents(store), contents(copy)
    return f"entities changed by way of {name}", (before - after).total() + (after - before).total(), 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    oxford, helsinki = data / "places/osm/oxford.osm.gz", data / "places/osm/Helsinki.osm.pbf"
    files = {
        data / "graphs/oxpoints.rdf": oxpoints,
        data / "graphs/isfahan-jameh-mosque.ttl": isfahan,
        data / "graphs/iiif-v2-forth-bridge.json": forth_bridge,
        data / "graphs/iiif-v3-laocoon-navplace.json": laocoon,
        oxford: lambda _: map_counts(oxford, (35, 139, 1, 321)),
        helsinki: lambda _: map_counts(helsinki, (1174, 49, 9, 86)),
    }
    passed = []
    for path, checks in files.items():
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder))
            report, again = import_graph(store, path), import_graph(store, path)
            print(f"{path.name}: {report.entities} entities, {report.facts} facts")
            repeat = "unchanged by a second import", again.unchanged, report.entities
            for what, found, expected in (
                *checks(store),
                repeat,
                round_trip(store, "graph.ttl"),
                round_trip(store, "graph.jsonld"),
            ):
                passed.append(found == expected)
                print(f"  ok     {what}" if passed[-1] else f"  WRONG  {what}: {found}, not {expected}")
    print(f"{sum(passed)} of {len(passed)} checks pass")
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
