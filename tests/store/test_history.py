"""Imports, removals and changes to entities, and taking them back."""

from io import StringIO

import pytest

from veduta import Edit, NotFoundError, VedutaError
from veduta.store.styles import read_style, write_style, write_votes

SHEET = "file,title,building,private\na.jpg,Snow,Old Main,\nb.jpg,Lawn,Library,yes\n"
PLACES = "id,name,architect,lat,lon\nom,Old Main,Dunham,42.123456789012345,-93.6\nba,Barn,Bird,42.2,-93.7\n"


@pytest.fixture
def library(stub_library):
    stub_library.file("a.jpg", "b.jpg", "c.jpg")
    stub_library.load(SHEET)
    stub_library.library.add(graph=stub_library.write(PLACES, "places.csv"))
    return stub_library.library


def state(library):
    return library.photos(), library.entities()


@pytest.mark.parametrize(
    "act",
    [
        lambda stub: stub.load("file,title,building,private\na.jpg,Frost,Chapel,yes\nb.jpg,,,no\n"),
        lambda stub: stub.load("name,architect\nAn essay,on towers\nOld Main,nobody\n", "essay.csv"),
        lambda stub: stub.library.add(
            graph=stub.write("id,name,style\nom,Main,Plain\nx,Shed,Low\n", "places.csv")
        ),
        lambda stub: stub.library.remove(["a.jpg", "b.jpg"]),
        lambda stub: stub.library.remove_entities(["Old Main", "Barn"]),
        lambda stub: stub.library.set_entity_private("Barn"),
    ],
)
def test_each_kind_of_change_is_one_entry_and_is_undone_without_a_trace(library, stub_library, act):
    library.edit("a.jpg", Edit(creator="Me", link=["Barn"]))
    before = state(library)
    act(stub_library)
    assert state(library) != before and [library.last_change] == library.history(1)
    assert library.undo().number == 4
    assert state(library) == before
    assert stub_library.found_by("main") == stub_library.found_by("snow") == ["a.jpg"]


def test_what_changes_nothing_is_not_in_the_history(library, stub_library):
    library.add(metadata=stub_library.folder / "catalogue.csv", graph=stub_library.folder / "places.csv")
    library.edit("a.jpg", Edit(reset=["title"]))
    assert library.last_change is None and len(library.history()) == 2


def test_a_wrong_import_is_undone_after_later_work_which_stays(library, stub_library):
    stub_library.load("name,architect\nAn essay,on towers\nChapel,nobody\n", "essay.csv")
    library.edit("c.jpg", Edit(title="Mine", link=["Chapel"]))
    library.undo(3)
    assert {name: len(each.facts) for name, each in stub_library.entities().items()} == {
        "Barn": 1,
        "Chapel": 0,
        "Library": 0,
        "Old Main": 1,
    }
    assert (library.photo("c.jpg").title, library.photo("c.jpg").entities) == ("Mine", ["Chapel"])


def test_an_import_that_a_later_one_replaced_is_refused_by_name(library, stub_library):
    stub_library.load(SHEET.replace("Snow", "Frost"))
    before = state(library)
    with pytest.raises(VedutaError, match=r"Change 3 \(Import catalogue.csv\)"):
        library.undo(1)
    assert state(library) == before


def test_undo_opens_nothing_that_something_else_closed(library, stub_library):
    library.edit("a.jpg", Edit(private=True))
    stub_library.load("file,restricted\na.jpg,yes\n", "embargo.csv")
    library.undo(3)
    assert library.photo("a.jpg").private_reason == "restricted: yes"


def test_a_photo_that_was_never_public_stays_private_when_its_import_is_undone(library, stub_library):
    stub_library.load("file,title,private\nd.jpg,Ward,yes\nc.jpg,Quay,yes\n", "second.csv")
    stub_library.file("d.jpg")
    library.undo()
    assert [(each.title, each.private) for each in library.photos()[2:]] == [(None, False), (None, True)]


def test_a_removed_photo_comes_back_to_the_row_that_was_imported_meanwhile(library, stub_library):
    library.remove("a.jpg")
    stub_library.load(SHEET.replace("Snow", "Frost"))
    library.undo(3)
    assert (library.photo("a.jpg").title, library.photo("a.jpg").entities) == ("Frost", ["Old Main"])


def test_a_removed_entity_does_not_come_back_with_its_files(library, stub_library):
    library.remove_entities("Old Main")
    stub_library.load(SHEET.replace("Snow", "Frost"))
    assert "removed" in library.add(graph=stub_library.folder / "places.csv").graphs[0].problems[-1]
    assert (list(stub_library.entities()), library.photo("a.jpg").entities) == (["Barn", "Library"], [])


def test_every_earlier_name_keeps_working(library):
    for old, new in (("Barn", "Stable"), ("Stable", "Byre"), ("Byre", "Museum")):
        library.rename_entity(old, new)
    assert {library.entity(name).name for name in ("Barn", "Stable", "Byre")} == {"Museum"}
    library.undo(), library.undo()
    with pytest.raises(NotFoundError):
        library.entity("Byre")


def test_merge_never_picks_between_namesakes(library, stub_library):
    library.add(graph=stub_library.write("name,latitude,longitude\nOld Main,10.5,10.5\n", "abroad.csv"))
    with pytest.raises(VedutaError, match="fits 2 entities"):
        library.merge_entities("Barn", "Old Main")


@pytest.mark.parametrize(("answer", "code"), [("n", 2), ("y", 0)])
def test_merge_asks_a_person_and_says_which_stays(veduta, library, monkeypatch, answer, code):
    monkeypatch.setattr("veduta.cli.edits.can_ask", lambda: True)
    monkeypatch.setattr("sys.stdin", StringIO(answer + "\n"))
    run = veduta("merge", "Barn", "Old Main")
    assert "Old Main (#1, 1 photo) stays" in run.err
    assert (run.code, len(library.entities())) == (code, 3 if code else 2)


def test_an_edited_field_tells_the_catalogues_value_and_goes_back_to_it_alone(library, stub_library):
    stub_library.load("file,shelf,box\na.jpg,4,7\n", "shelves.csv")
    library.edit("a.jpg", Edit(title="Mine", extra={"shelf": "5", "box": "8"}, unlink=["Old Main"]))
    library.edit("a.jpg", Edit(reset=["extra:box"]))
    assert library.overridden("a.jpg") == {"title": "Snow", "extra:shelf": "4", "entities": ["Old Main"]}
    assert library.photo("a.jpg").extra == {"shelf": "5", "box": "7"}


def test_a_removed_style_comes_back_with_its_votes(library):
    write_style(library.store, "Warm", 3, None, b"\0\xff arrays")
    write_votes(library.store, "Warm", {"a picture": b"\1"}, liked=True)
    before = library.styles()
    library.remove_style("warm")
    library.undo()
    assert (library.styles(), read_style(library.store, "Warm")[1]) == (before, b"\0\xff arrays")


def test_the_commands(veduta, library):
    assert veduta("entity", "private", "Barn", "--json").json["private"]
    assert not veduta("entity", "public", "Barn", "--json").json["private"]
    assert veduta("entity", "remove", "Barn", "Nowhere").code == 2 and len(library.entities()) == 3
    assert veduta("entity", "remove", "Barn").code == 0
    assert veduta("undo").out == "Undone: Remove the entity Barn\n"
    assert "1 photo public again" in veduta("undo", 1).err
    assert veduta("history", "--clear").out == "Forgot 5 changes.\n"
    assert veduta("undo").code == 2
