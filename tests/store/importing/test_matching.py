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
def test_a_cell_finds_its_file(archive, cell, name):
    archive.file(name, "other.jpg")
    report = archive.load(f"file,title\n{cell},Found\nmissing.jpg,Lost\n")
    assert (archive[name].title, archive["other.jpg"].title) == ("Found", None)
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
def test_a_similar_name_is_not_enough(archive, cell, name):
    archive.file(name)
    assert archive.load(f"file,title\n{cell},Found\n").described == 0


def test_inventory_numbers_take_the_files_that_start_with_them(archive):
    archive.file("PG1-1_front.jpg", "PG1-1_back.jpg", "PG1-1-2.jpg", "PG1-10.jpg")
    archive.load("Inv.-Nr.,Titel\nPG1-1,One\nPG1-1-2,Two\nPG1-10,Ten\n")
    assert [photo.title for photo in archive.library.photos()] == ["One", "One", "Two", "Ten"]
    assert archive.entities() == {}


def test_a_row_number_is_no_file_name(archive):
    archive.file("4.jpg")
    assert archive.load("id,file,title\n4,barn.jpg,Barn\n").described == 0


def test_a_loose_match_never_takes_another_rows_file(archive):
    archive.file("a.jpg")
    archive.load("file,title\na.png,Drawing\na.jpg,Photograph\n")
    assert (archive["a.jpg"].title, archive["a.jpg"].extra) == ("Photograph", {})


def test_folders_tell_namesakes_apart(archive):
    archive.file("1920/1.jpg", "1930/1.jpg", "native.jpg")
    archive.load(
        "file,title\n1930/1.jpg,Later\n1940/1.jpg,Missing\n1920/1.jpg,Earlier\n"
        "https://example.org/a/native.jpg,A\nhttps://example.org/b/native.jpg,B\n"
    )
    assert [photo.title for photo in archive.library.photos()] == ["Earlier", "Later", None]


def test_namesakes_that_nothing_tells_apart_are_reported_not_guessed(archive):
    archive.file("x/1.jpg", "y/1.jpg")
    report = archive.load("file,title\n1.jpg,Barn\n")
    assert report.described == 0
    assert "fits several pictures" in report.problems[0]


def test_each_delivery_describes_its_own_namesakes(archive):
    archive.file("x/1.jpg")
    archive.load("file,title\n1.jpg,X one\n2.jpg,X two\n", "x/list.csv")
    archive.file("y/1.jpg", "y/2.jpg", link=False)
    archive.load("file,title\n1.jpg,Y one\n2.jpg,Y two\n", "y/list.csv")
    archive.file()
    assert [(photo.title, photo.extra) for photo in archive.library.photos()] == [
        ("X one", {}),
        ("Y one", {}),
        ("Y two", {}),
    ]


def test_a_cell_may_name_several_files(archive):
    archive.file("a.jpg")
    archive.load("file,title\na.jpg; b.jpg,Postcard\n")
    archive.file("b.jpg")
    assert [photo.title for photo in archive.library.photos()] == ["Postcard"] * 2


def test_rows_wait_for_photos_and_give_way_to_a_better_file(archive):
    archive.load("file,title,building\na.tif,Master,Old Main\n")
    assert archive.entities() == {}
    assert archive.file("a.jpg") == [archive["a.jpg"].id]
    assert (archive["a.jpg"].title, archive["a.jpg"].entities) == ("Master", ["Old Main"])
    archive.file("a.tif")
    assert (archive["a.jpg"].title, archive["a.tif"].title) == (None, "Master")
    assert archive.file("b.jpg") == []
