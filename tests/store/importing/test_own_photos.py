"""Records stay on their own photos, and links on their own buildings."""

import json

import pytest

from veduta import Edit

HEADER = "file,title,date,scanned,private\n"


def sheet(box, rows=(1, 2, 3)):
    cells = (
        f"scan{n}.jpg,Box {box} view {n},19{box}{n},2019-03-04,{'yes' * ((box, n) == (1, 2))}\n" for n in rows
    )
    return HEADER + "".join(cells)


def deliver(stub, box, name, files=(1, 2, 3), rows=(1, 2, 3)):
    stub.file(*(f"box{box}/scan{n}.jpg" for n in files), link=False)
    stub.load(sheet(box, rows), name.format(box), added=[stub.folder / f"box{box}"])
    stub.file()


def records(stub):
    return [(each.title, each.private) for each in stub.library.photos()]


@pytest.mark.parametrize("name", ["catalogue.csv", "box{}/catalogue.csv"])
@pytest.mark.parametrize("box", [1, 2])
def test_a_corrected_sheet_finds_its_own_delivery(stub_library, name, box):
    deliver(stub_library, 1, name), deliver(stub_library, 2, name)
    expected = records(stub_library)
    expected[3 * box - 3] = ("Fixed", False)
    stub_library.load(sheet(box).replace(f"Box {box} view 1", "Fixed"))
    assert records(stub_library) == expected


def test_a_correction_that_could_be_either_deliverys_changes_neither(stub_library):
    deliver(stub_library, 1, "catalogue.csv"), deliver(stub_library, 2, "catalogue.csv")
    before = records(stub_library)
    report = stub_library.load("file,title\nscan1.jpg,Fixed\n")
    stub_library.library.remove(stub_library.folder / "box1/scan1.jpg")
    stub_library.file()
    assert records(stub_library) == before[1:] and "fits several" in report.problems[0]


def test_the_next_deliverys_sheet_finds_its_files_when_it_comes_alone(stub_library):
    deliver(stub_library, 1, "catalogue.csv")
    stub_library.file(*(f"box2/scan{n}.jpg" for n in (1, 2, 3)))
    stub_library.load(sheet(2))
    assert [title for title, _ in records(stub_library)] == [
        f"Box {b} view {n}" for b in (1, 2) for n in (1, 2, 3)
    ]


def test_a_row_whose_file_is_missing_does_not_take_another_deliverys(stub_library):
    deliver(stub_library, 1, "catalogue.csv")
    before = records(stub_library)
    deliver(stub_library, 2, "catalogue.csv", files=(1, 2))
    assert records(stub_library)[:3] == before


@pytest.mark.parametrize("name", ["catalogue.csv", "fix.csv"])
def test_a_two_column_correction_takes_nothing_away(stub_library, name):
    deliver(stub_library, 1, "catalogue.csv")
    stub_library.load("file,title\nscan1.jpg,One\nscan2.jpg,Two\n", name)
    stub_library.load("file,title\nscan1.jpg,First\n", name)
    assert records(stub_library) == [("First", False), ("Two", True), ("Box 1 view 3", False)]
    assert [each.date.text for each in stub_library.library.photos()] == ["1911", "1912", "1913"]


def test_the_preview_is_what_is_stored_and_no_other_sheet_inherits_a_choice_that_opens(stub_library):
    stub_library.file("a.jpg", "b.jpg")
    first, second = (
        "file,title,shows,private\na.jpg,Snow,Mill,yes\n",
        "file,title,shows,private\nb.jpg,Ward,Inn,yes\n",
    )
    stub_library.load(first, columns={"private": "", "entity": "shows"})
    for text, name, private in ((first, "a.jpg", False), (second, "b.jpg", True)):
        (shown,) = stub_library.library.inspect(stub_library.write(text)).records
        stub_library.load(text)
        stored = stub_library[name]
        assert (bool(shown.private), shown.entities) == (stored.private, stored.entities)
        assert (stored.private, len(stored.entities)) == (private, 1)


def as_table(places):
    rows = (f"{number},{name},{north},8\n" for number, (name, north) in enumerate(places, 1))
    return "places.csv", "no,name,latitude,longitude\n" + "".join(rows)


def as_list(places):
    return "places.csv", "no,name\n" + "".join(
        f"{n},{name} {north}\n" for n, (name, north) in enumerate(places, 1)
    )


def as_geojson(places):
    features = [
        {
            "type": "Feature",
            "id": number,
            "properties": {"name": name},
            "geometry": {"type": "Point", "coordinates": [8, north]},
        }
        for number, (name, north) in enumerate(places)
    ]
    return "places.geojson", json.dumps({"type": "FeatureCollection", "features": features})


OLD = [("Mill", 50.1), ("Lodge", 50.2), ("Lodge", 50.3), ("Chapel", 50.4)]


@pytest.mark.parametrize("new", [OLD[::-1], [("Abbey", 50.9), *OLD], OLD[1:], [*OLD[:3], ("Abbey", 50.9)]])
@pytest.mark.parametrize(
    ("option", "written"),
    [("metadata", as_table), ("graph", as_table), ("graph", as_list), ("map", as_geojson)],
)
def test_a_running_number_is_no_identity(stub_library, option, written, new):
    def load(places):
        name, text = written(places)
        library.add(**{option: stub_library.write(text, name)})

    def shown():
        entities = {each.id: (each.name, each.latitude) for each in library.entities()}
        return [entities[each.id] for each in before]

    library = stub_library.library
    stub_library.file("a.jpg")
    load(OLD)
    before = library.entities()
    library.edit("a.jpg", Edit(link=[f"#{each.id}" for each in before]))
    was = shown()
    load(new)
    assert all(now in (then, (then[0], None)) for now, then in zip(shown(), was, strict=True))
    assert len(library.entities()) == len({*OLD, *new})
    library.undo()
    assert shown() == was and len(library.entities()) == 4


def test_a_numbered_place_that_is_renamed_on_its_spot_stays_itself(stub_library):
    for places in (OLD, [("Corn Exchange", 50.1), *OLD[1:]]):
        stub_library.library.add(graph=stub_library.write(*as_table(places)[::-1]))
    assert stub_library.library.entity("Corn Exchange").id == 1
