import pytest


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("HALL.JPG", "hall.jpg"),
        ("hall", "hall.tif"),
        ("hall.png", "hall.jpg"),
        ("hall. gif", "hall.gif"),
        ("Café.jpg", "Cafe\u0301.jpg"),
        (r"D:\scans\hall.jpg", "photos/hall.jpg"),
        ("https://example.org/objects/old%20main.jpg?width=800", "old main.jpg"),
        ("v1.2", "v1.2.jpg"),
        ("BA 1977/195", "ba_1977-0195_recto.jpg"),
        ("12", "0012.jpg"),
    ],
)
def test_a_cell_finds_its_file(stub_library, cell, name):
    stub_library.file(name, "other.jpg")
    report = stub_library.load(f"file,title\n{cell},Found\nmissing.jpg,Lost\n")
    assert (stub_library[name].title, stub_library["other.jpg"].title) == ("Found", None)
    assert [(row.row, row.name) for row in report.unmatched_rows] == [(3, "missing.jpg")]
    assert [path.name for path in report.unmatched_files] == ["other.jpg"]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("hall_1.jpg", "hall_1-crop.jpg"),
        ("hall", "hall of fame.jpg"),
        ("inv12", "inv123.jpg"),
        ("12", "12 May.jpg"),
    ],
)
def test_a_similar_name_is_not_enough(stub_library, cell, name):
    stub_library.file(name)
    assert stub_library.load(f"file,title\n{cell},Found\n").described == 0


def test_inventory_numbers_take_the_files_that_start_with_them(stub_library):
    stub_library.file("PG1-1_front.jpg", "PG1-1_back.jpg", "PG1-1-2.jpg", "PG1-10.jpg")
    stub_library.load("Inv.-Nr.,Titel\nPG1-1,One\nPG1-1-2,Two\nPG1-10,Ten\n")
    assert [photo.title for photo in stub_library.library.photos()] == ["One", "One", "Two", "Ten"]
    assert stub_library.entities() == {}


def test_a_row_number_is_no_file_name(stub_library):
    stub_library.file("4.jpg")
    assert stub_library.load("id,file,title\n4,barn.jpg,Barn\n").described == 0


def test_a_loose_match_never_takes_another_rows_file(stub_library):
    stub_library.file("a.jpg")
    stub_library.load("file,title\na.png,Drawing\na.jpg,Photograph\n")
    assert (stub_library["a.jpg"].title, stub_library["a.jpg"].extra) == ("Photograph", {})


def test_folders_tell_namesakes_apart(stub_library):
    stub_library.file("1920/1.jpg", "1930/1.jpg", "native.jpg")
    stub_library.load(
        "file,title\n1930/1.jpg,Later\n1940/1.jpg,Missing\n1920/1.jpg,Earlier\n"
        "https://example.org/a/native.jpg,A\nhttps://example.org/b/native.jpg,B\n"
    )
    assert [photo.title for photo in stub_library.library.photos()] == ["Earlier", "Later", None]


def test_namesakes_that_nothing_tells_apart_are_reported_not_guessed(stub_library):
    stub_library.file("x/1.jpg", "y/1.jpg")
    report = stub_library.load("file,title\n1.jpg,Barn\n")
    assert report.described == 0
    assert "fits several pictures" in report.problems[0]


def test_each_delivery_describes_its_own_namesakes(stub_library):
    stub_library.file("x/1.jpg")
    stub_library.load("file,title\n1.jpg,X one\n2.jpg,X two\n", "x/list.csv")
    stub_library.file("y/1.jpg", "y/2.jpg", link=False)
    stub_library.load("file,title\n1.jpg,Y one\n2.jpg,Y two\n", "y/list.csv")
    stub_library.file()
    assert [(photo.title, photo.extra) for photo in stub_library.library.photos()] == [
        ("X one", {}),
        ("Y one", {}),
        ("Y two", {}),
    ]


def test_a_cell_may_name_several_files(stub_library):
    stub_library.file("a.jpg")
    stub_library.load("file,title\na.jpg; b.jpg,Postcard\n")
    stub_library.file("b.jpg")
    assert [photo.title for photo in stub_library.library.photos()] == ["Postcard"] * 2


def test_rows_wait_for_photos_and_give_way_to_a_better_file(stub_library):
    stub_library.load("file,title,building\na.tif,Master,Old Main\n")
    assert stub_library.entities() == {}
    assert stub_library.file("a.jpg") == [stub_library["a.jpg"].id]
    assert (stub_library["a.jpg"].title, stub_library["a.jpg"].entities) == ("Master", ["Old Main"])
    stub_library.file("masters/a.tif")
    assert (stub_library["a.jpg"].title, stub_library["masters/a.tif"].title) == (None, "Master")
    assert stub_library.file("b.jpg") == []
