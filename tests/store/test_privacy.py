"""Nothing opens by omission."""

import pytest

from veduta import Edit

SHEET = "file,title,date,private\na.jpg,Snow,1923,\nb.jpg,Ward,1961,yes\nc.jpg,Quay,1920,\n"
PLACES = "no,name,architect,private\n1,Mill,Dunham,\n2,Vault,Bird,yes\n"


@pytest.fixture
def filled(stub_library):
    stub_library.file("a.jpg", "b.jpg", "c.jpg")
    stub_library.load(SHEET)
    return stub_library


def test_a_closed_row_that_finds_no_file_is_reported_beside_a_file_with_no_row(stub_library):
    stub_library.file("a.jpg", "ward_3.jpg")

    misspelt = stub_library.load("file,private\na.jpg,\nward-three.jpg,yes\n")
    mended = stub_library.load("file,private\na.jpg,\nward_3.jpg,yes\n")

    assert ["misspelt name" in " ".join(each.problems) for each in (misspelt, mended)] == [True, False]


def private(stub):
    return [photo.path.name for photo in stub.library.photos() if photo.private]


@pytest.mark.parametrize("name", ["catalogue.csv", "copy.csv"])
@pytest.mark.parametrize(
    "sheet",
    [
        SHEET.replace("b.jpg,Ward,1961,yes\n", ""),
        SHEET.replace("yes", ""),
        SHEET.replace("private", "checked"),
        SHEET.replace("b.jpg", "d.jpg"),
        "file,title,date\na.jpg,Snow,1923\nb.jpg,Ward,1961\nc.jpg,Quay,1920\n",
    ],
)
def test_only_a_clear_yes_opens_what_a_row_closed(filled, sheet, name):
    for _ in range(2):
        filled.load(sheet, name)
        assert private(filled) == ["b.jpg"] and filled["b.jpg"].private_reason == "private: yes"
    filled.load(SHEET.replace("yes", "no"), name)
    assert private(filled) == []


def test_a_dropped_row_closes_a_photo_that_comes_later(stub_library):
    stub_library.load(SHEET)
    stub_library.load(SHEET.replace("b.jpg,Ward,1961,yes\n", ""))
    stub_library.file("a.jpg", "b.jpg")
    assert (private(stub_library), stub_library["b.jpg"].title) == (["b.jpg"], None)


def test_a_yes_that_is_only_repeated_does_not_lift_a_later_embargo(filled):
    master = "file,title,public\na.jpg,Snow,yes\nc.jpg,Quay,yes\n"
    filled.load(master, "master.csv")
    filled.load("file,restricted\na.jpg,yes\n", "embargo.csv")
    filled.load(master.replace("Snow", "Frost"), "master.csv")
    assert private(filled) == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_sheets_in_one_command_the_closing_one_counts(filled, order):
    sheets = [
        filled.write("file,public\na.jpg,yes\n", "x.csv"),
        filled.write("file,private\na.jpg,yes\n", "y.csv"),
    ]
    filled.library.add(metadata=sheets[::order])
    assert filled["a.jpg"].private


def test_an_edit_opens_what_was_closed_but_not_what_is_closed_later(filled):
    filled.library.edit(["a.jpg", "b.jpg"], Edit(private=False))
    filled.load(SHEET.replace("1923,", "1923,yes"))
    assert private(filled) == ["a.jpg"]


@pytest.mark.parametrize("sheet", ["catalogue.csv", "box1/catalogue.csv"])
def test_a_closed_row_that_fits_two_files_closes_both(stub_library, sheet):
    stub_library.file("box1/b.jpg", "box1/more/b.jpg" if "/" in sheet else "box2/b.jpg", "a.jpg")
    stub_library.load(SHEET, sheet)
    assert private(stub_library) == ["b.jpg", "b.jpg"]


@pytest.mark.parametrize("option", ["graph", "metadata"])
@pytest.mark.parametrize(
    "later",
    [PLACES.replace("2,Vault,Bird,yes\n", ""), PLACES.replace("yes", ""), PLACES.replace("private", "seen")],
)
def test_an_entity_stays_private_until_a_clear_yes(stub_library, option, later):
    def load(text):
        stub_library.library.add(**{option: stub_library.write(text, "places.csv")})
        return [name for name, each in stub_library.entities().items() if each.private]

    assert load(PLACES) == load(later) == load(PLACES.replace("yes", "")) == ["Vault"]
    assert load(PLACES.replace("yes", "no")) == []


def test_a_private_entity_is_private_when_merged_or_removed_and_named_again(filled):
    filled.library.add(graph=filled.write(PLACES, "places.csv"))
    assert filled.library.merge_entities("Vault", "Mill").private
    filled.library.remove_entities("Mill")
    filled.library.add(graph=filled.write("name,style\nVault,Plain\n", "other.csv"))
    assert filled.library.entity("Vault").private
