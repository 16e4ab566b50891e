import pytest

from veduta import VedutaError
from veduta.store.edits.request import Edit

SHEET = """file,title,date,keywords,building,donor
a.jpg,Snow,1923,winter; trees,Old Main,Alumni
b.jpg,Lawn,1931,,Library,
"""


@pytest.fixture
def library(stub_library):
    stub_library.file("a.jpg", "box/b.jpg", "box/c.jpg")
    stub_library.load(SHEET)
    return stub_library.library


def state(library):
    return library.photos(), library.entities()


@pytest.mark.parametrize(
    ("edit", "field", "value"),
    [
        (Edit(title=" Frost "), "title", "Frost"),
        (Edit(title=""), "title", None),
        (Edit(date="n.d."), "date", None),
        (Edit(position="42.5, -93.25"), "longitude", -93.25),
        (Edit(private=True), "private", True),
        (Edit(add_keywords=["Winter", "ice"], remove_keywords=["TREES"]), "keywords", ["winter", "ice"]),
        (Edit(keywords=[]), "keywords", []),
        (Edit(extra={"donor": "", "box": "7"}), "extra", {"box": "7"}),
        (Edit(link=["library", "Chapel"], unlink=["Old Main"]), "entities", ["Chapel", "Library"]),
    ],
)
def test_each_edit_takes_effect_and_is_undone_without_a_trace(library, edit, field, value):
    before = state(library)
    (photo,) = library.edit("a.jpg", edit).results
    assert getattr(photo, field) == value
    library.undo()
    assert state(library) == before


def test_search_text_follows_an_edit_and_its_undoing(library, stub_library):
    library.edit("a.jpg", Edit(title="Frost"))
    assert (stub_library.found_by("frost"), stub_library.found_by("snow")) == (["a.jpg"], [])
    library.undo()
    assert (stub_library.found_by("frost"), stub_library.found_by("snow")) == ([], ["a.jpg"])


@pytest.mark.parametrize(
    "edit",
    [
        Edit(),
        Edit(title="x", date="wartime"),
        Edit(date="03/04/1923"),
        Edit(position=(float("nan"), 0)),
        Edit(position="95,10"),
        Edit(link=["Chapel"], unlink=["Nowhere"]),
        Edit(link=["Library"], unlink=["Library"]),
        Edit(reset=["colour"]),
    ],
)
def test_a_bad_edit_changes_nothing(library, edit):
    before = state(library)
    with pytest.raises(VedutaError):
        library.edit("a.jpg", edit)
    assert (state(library), len(library.history())) == (before, 1)


def test_reset_goes_back_to_the_catalogue(library):
    before = library.photos()
    library.edit("a.jpg", Edit(title="Frost", extra={"donor": "x"}, unlink=["Old Main"]))
    edited = library.photos()
    library.edit("a.jpg", Edit(reset=["title", "extra", "entities"]))
    assert library.photos() == before
    library.undo()
    assert library.photos() == edited


def test_an_earlier_change_is_undone_unless_a_later_one_builds_on_it(library):
    for edit in (Edit(title="One"), Edit(creator="Pacific Photo Co."), Edit(title="Two")):
        library.edit("a.jpg", edit)
    with pytest.raises(VedutaError, match="Change 4"):
        library.undo(2)
    library.undo(3)
    library.undo()
    photo = library.photo("a.jpg")
    assert (photo.title, photo.creator) == ("One", None)
    assert [change.undone for change in library.history()] == [True, True, False, False]


def test_confirming_and_rejecting_close_a_suggestion_until_undone(library):
    db, photo = library.store.db, library.photo("c.jpg")
    db.execute("INSERT INTO suggestions SELECT ?, id, 0.9 FROM entities", (photo.id,))
    (edited,) = library.edit(photo.id, Edit(link=["Library"], unlink=["Old Main"])).results
    assert edited.entities == ["Library"]
    assert db.execute("SELECT COUNT(*) FROM open_suggestions").fetchone()[0] == 0
    library.undo()
    assert db.execute("SELECT COUNT(*) FROM open_suggestions").fetchone()[0] == 2


def test_a_chain_of_links_renames_and_merges_unwinds_step_by_step(library):
    states = []
    for step in (
        lambda: library.edit("c.jpg", Edit(link=["Chapel"])),
        lambda: library.rename_entity("Chapel", "Old Chapel"),
        lambda: library.merge_entities("Old Chapel", "Library"),
        lambda: library.edit("a.jpg", Edit(link=["Library"], unlink=["Old Main"])),
        lambda: library.merge_entities("Library", "Old Main"),
    ):
        states.append(state(library))
        step()
    assert [photo.entities for photo in library.photos()] == [["Old Main"]] * 3
    with pytest.raises(VedutaError, match="builds on"):
        library.undo(2)
    for before in reversed(states):
        library.undo()
        assert state(library) == before


def test_undoing_a_merge_sorts_out_photos_imported_since(library, stub_library):
    library.merge_entities("Library", "Old Main")
    stub_library.load(SHEET + "c.jpg,Stacks,,,Library,\n", "second.csv")
    library.undo(2)
    assert [photo.entities for photo in library.photos()] == [["Old Main"], ["Library"], ["Library"]]


def test_an_edit_of_a_removed_photo_is_undone_after_the_removal(library):
    before = state(library)
    library.edit(["a.jpg", "b.jpg"], Edit(title="Frost", link=["Chapel"]))
    library.remove("a.jpg")
    with pytest.raises(VedutaError, match="Remove a"):
        library.undo(2)
    library.undo(), library.undo()
    assert state(library) == before


def test_the_commands(veduta, library, stub_library):
    run = veduta("edit", stub_library.folder / "box", "missing.jpg", "--private", "--date", "1920s", "--json")
    assert (run.code, [(each["private"], each["date"]["latest"]) for each in run.json]) == (
        1,
        [(True, "1929-12-31")] * 2,
    )
    assert "missing.jpg" in run.err
    assert (
        veduta("edit", "a.jpg", "--field", "box=7", "--confirm", "Library", "--json").json[0]["extra"]["box"]
        == "7"
    )
    assert veduta("rename", "Library", "Parks Library", "--json").json["name"] == "Parks Library"
    assert veduta("merge", "Old Main", "Parks Library", "--json").json["photos"] == 2
    assert veduta("undo").out == "Undone: Merge Old Main into Parks Library\n"
    assert veduta("undo", 2, "--json").json["summary"] == "Edit 2 photos: date, private"
    assert [each["undone"] for each in veduta("history", "--json").json] == [True, False, False, True, False]
    assert veduta("undo", 2).code == 2
