from dataclasses import replace

import pytest

from veduta.readers.dates.period import DateRange
from veduta.store.descriptions import describe, refresh
from veduta.store.edits.request import Edit
from veduta.store.importing import import_catalogue

HEADER, *ROWS = [
    "file,title,date,building,donor\n",
    "a.jpg,Snow,1923,Old Main,Alumni association\n",
    "b.jpg,Lawn,1931,Old Main; Library,\n",
    "c.jpg,Stacks,1940,Library,\n",
]
SHEET = HEADER + "".join(ROWS)
BUILDINGS = (
    "objectid,title,architect,latitude,longitude,image_thumb\n"
    "adminold,Administration Building,G.W. Babcock (Walla Walla),46.72,-117.01,x_th.jpg\n"
    "barn,Barn,Unknown,46.73,-117.02,y_th.jpg\n"
)
FAMILIES = (
    "objectid,parentid,title,date,architect,alternate_names,latitude,longitude,filename\n"
    "1,,Morrill Hall ,,Josselyn & Taylor; Proudfoot & Bird,Chapel,42.03,-93.65,\n"
    "2,1,From the lawn,1910,,,,,a.jpg\n"
    "3,,Court House Square,1909,,,47.60,-122.33,\n"
    "4,3,,,,,,,b.jpg\n"
    "5,3,postcard back,,,,,,c.jpg\n"
)


@pytest.fixture
def filled(stub_library):
    stub_library.file("a.jpg", "b.jpg", "c.jpg")
    return stub_library


def facts(entity):
    return [(fact.relation, fact.object) for fact in entity.facts]


def test_rows_describe_and_link_and_unknown_columns_are_searchable(filled):
    report = filled.load(SHEET)
    assert (len(report.changed), report.described) == (3, 3)
    assert (filled["b.jpg"].title, filled["b.jpg"].entities) == ("Lawn", ["Library", "Old Main"])
    assert filled.found_by("alumni") == ["a.jpg"]


def test_a_place_becomes_an_entity_and_a_postcard_describes_its_sides(filled):
    report = filled.load(FAMILIES)
    (hall,) = filled.entities().values()
    assert (hall.name, hall.position, hall.other_names) == ("Morrill Hall", (42.03, -93.65), ["Chapel"])
    assert facts(hall)[:2] == [("architect", "Josselyn & Taylor"), ("architect", "Proudfoot & Bird")]
    assert filled["a.jpg"].entities == ["Morrill Hall"]
    front, back = filled["b.jpg"], filled["c.jpg"]
    assert (front.title, front.date.text, front.latitude, front.entities) == (
        "Court House Square",
        "1909",
        47.6,
        [],
    )
    assert back.title == "postcard back"
    assert filled.found_by("court") == ["b.jpg", "c.jpg"]
    assert report.unmatched_rows == []


def test_a_loop_of_parents_ends(filled):
    filled.load("id,parentid,title,file\n1,2,One,a.jpg\n2,3,,\n3,2,,\n")
    assert filled["a.jpg"].title == "One"


@pytest.mark.parametrize("order", [1, -1])
def test_ids_resolve_to_another_catalogues_entities_in_either_order(filled, order):
    for name, text in [("buildings.csv", BUILDINGS), ("photos.csv", "file,buildingid\na.jpg,adminold\n")][
        ::order
    ]:
        filled.load(text, name)
    assert filled["a.jpg"].entities == ["Administration Building"]
    assert {name: facts(entity) for name, entity in filled.entities().items()} == {
        "Administration Building": [
            ("architect", "G.W. Babcock"),
            ("architect note", "G.W. Babcock (Walla Walla)"),
        ],
        "Barn": [],
    }


def test_ids_that_name_files_make_a_table_of_pictures(filled):
    filled.load("id,title,latitude,longitude\na,Snow,42.0,-93.6\n")
    assert (filled["a.jpg"].title, filled.entities()) == ("Snow", {})


def test_one_file_named_like_a_building_does_not(stub_library):
    stub_library.file("barn.jpg")
    stub_library.load(BUILDINGS)
    assert len(stub_library.entities()) == 2


def test_identical_files_keep_what_both_rows_say(stub_library):
    stub_library.file("a.jpg", "b.jpg", picture="same")
    stub_library.load("file,title,date,building\na.jpg,Snow,n.d.,Old Main\nb.jpg,Blizzard,1923,Library\n")
    photo = stub_library["a.jpg"]
    assert (photo.title, photo.date.text, photo.entities) == ("Snow", "1923", ["Library", "Old Main"])
    assert stub_library.found_by("blizzard") == ["a.jpg"]


def test_the_catalogue_beats_the_scanner_even_when_it_knows_no_date(filled):
    for photo in filled.library.photos():
        describe(filled.store, photo.id, "file", "", {"date": DateRange("2019", "2019-01-01", "2019-12-31")})
        refresh(filled.store, [photo.id])
    filled.load("file,date\na.jpg,1923\nb.jpg,n.d.\nc.jpg,\n")
    assert [photo.date and photo.date.text for photo in filled.library.photos()] == ["1923", None, "2019"]


@pytest.mark.parametrize(("century", "expected"), [(19, [None, "1931"]), (20, ["2019", "1931"])])
def test_an_undated_row_among_old_prints_does_not_take_the_scanners_date(filled, century, expected):
    for photo, year in zip(filled.library.photos(), ("2019", "1931"), strict=False):
        describe(
            filled.store, photo.id, "file", "", {"date": DateRange(year, f"{year}-01-01", f"{year}-12-31")}
        )
        refresh(filled.store, [photo.id])
    filled.load("file,date\na.jpg,\nb.jpg,\n" + "".join(f"{n}.jpg,{century}0{n}\n" for n in range(5)))
    assert [photo.date and photo.date.text for photo in filled.library.photos()[:2]] == expected


@pytest.mark.parametrize("name", ["catalogue.csv", "copy.csv", "renamed.csv"])
def test_a_re_sorted_copy_changes_nothing_and_a_correction_replaces(filled, name):
    filled.load(SHEET)
    before = filled.library.photos()
    if name == "renamed.csv":
        (filled.folder / "catalogue.csv").unlink()
    assert filled.load(HEADER + "".join(reversed(ROWS)), name).changed == []
    assert filled.library.photos() == before

    report = filled.load(SHEET.replace("Snow,1923,Old Main,Alumni association", "Frost,,Chapel,"), name)
    photo = filled["a.jpg"]
    assert (report.changed, photo.title, photo.date, photo.entities, photo.extra) == (
        [photo.id],
        "Frost",
        None,
        ["Chapel"],
        {},
    )


@pytest.mark.parametrize("name", ["catalogue.csv", "copy.csv"])
def test_importing_again_undoes_no_edit(filled, name):
    filled.load(SHEET)
    filled.library.edit("a.jpg", Edit(title="Mine", private=True, unlink=["Old Main"], link=["Chapel"]))
    filled.library.rename_entity("Library", "Parks Library")
    filled.library.merge_entities("Old Main", "Parks Library")
    filled.load(SHEET.replace("Snow,1923", "Frost,1924"), name)
    photo = filled["a.jpg"]
    assert (photo.title, photo.date.text, photo.private, photo.entities) == ("Mine", "1924", True, ["Chapel"])
    assert {name: entity.photos for name, entity in filled.entities().items()} == {
        "Chapel": 1,
        "Parks Library": 2,
    }


def test_a_copy_of_a_table_of_places_keeps_a_merge_and_repeats_no_fact(filled):
    filled.load(BUILDINGS)
    filled.library.merge_entities("Barn", "Administration Building")
    filled.load(BUILDINGS.replace("G.W. Babcock (Walla Walla)", "J.E. Tourtellotte"), "corrected.csv")
    (entity,) = filled.entities().values()
    assert facts(entity) == [("architect", "J.E. Tourtellotte")]


def test_a_corrected_file_name_moves_the_description_and_says_so(filled):
    filled.file("d.jpg")
    filled.load(SHEET)
    report = filled.load(SHEET.replace("c.jpg", "d.jpg"))
    assert (filled["c.jpg"].title, filled["c.jpg"].entities, filled["d.jpg"].title) == (None, [], "Stacks")
    assert "c.jpg" in report.problems[0]


@pytest.mark.parametrize("name", ["catalogue.csv", "corrections.csv"])
def test_a_few_rows_take_nothing_from_the_other_photos(filled, name):
    filled.load(SHEET)
    for _ in range(2):
        filled.load(HEADER + ROWS[0].replace("Snow", "Frost"), name)
    assert [photo.title for photo in filled.library.photos()] == ["Frost", "Lawn", "Stacks"]


def test_a_second_sheet_with_other_columns_adds_to_the_first(filled):
    filled.load(SHEET)
    filled.load("file,title,rights\na.jpg,Frost,CC0\n", "rights.csv")
    photo = filled["a.jpg"]
    assert (photo.title, photo.rights, photo.date.text) == ("Frost", "CC0", "1923")


def test_a_renamed_photo_keeps_its_row(filled):
    filled.load(SHEET)
    with filled.store.transaction() as db:
        db.execute("UPDATE files SET path = replace(path, 'a.jpg', 'snow.jpg')")
    filled.load(SHEET.replace("Snow", "Frost"))
    assert filled["snow.jpg"].title == "Frost"


def test_the_users_columns_are_remembered(filled):
    filled.load("file,shows\na.jpg,Old Main\n", entity_column="shows")
    filled.load("file,shows\na.jpg,Old Main\nb.jpg,Library\n")
    assert [photo.entities for photo in filled.library.photos()] == [["Old Main"], ["Library"], []]


def test_a_cancelled_import_leaves_the_library_as_it_was(filled):
    def cancel(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_catalogue(filled.store, filled.write(SHEET), progress=cancel)
    filled.file("d.jpg")
    assert [photo.title for photo in filled.library.photos()] == [None] * 4


def test_a_dublin_core_export_comes_back_as_it_left(filled):
    blank = filled["a.jpg"]
    filled.load(
        "file,veduta:id,dc:identifier,dc:title,dc:description,dc:subject,dc:creator,dc:rights,dc:date,"
        "approximate,latitude,longitude,entities,private,title\n"
        f"renamed.jpg,{blank.id},PG 1,'=1+1,''-dash,\"Moscow, Idaho\",'@archive,CC0,'-1931,yes,'-33.9,18.4,"
        "Old Main; Library,yes,'Tis winter\n"
    )
    assert filled["a.jpg"] == replace(
        blank,
        identifier="PG 1",
        title="=1+1",
        description="'-dash",
        keywords=["Moscow, Idaho"],
        creator="@archive",
        rights="CC0",
        date=DateRange("-1931", None, "1931-12-31", approximate=True),
        latitude=-33.9,
        longitude=18.4,
        position_source="catalogue",
        entities=["Library", "Old Main"],
        private=True,
        private_reason="private: yes",
        extra={"title": "'Tis winter"},
    )


def test_add_describes_real_photos_and_search_finds_them(veduta, library, tmp_path):
    (tmp_path / "c.csv").write_text("Datei;Titel;Gebäude\nA.JPG;Sommerpalast;Foxiang-Turm\nz.jpg;Fehlt;\n")
    run = veduta("add", "--metadata", tmp_path / "c.csv")
    assert run.code == 0
    assert "z.jpg (row 3)" in run.out + run.err
    assert veduta("search", "Sommerpalast", "--json").json[0]["entities"] == ["Foxiang-Turm"]


@pytest.mark.parametrize(
    ("header", "shown", "withheld"),
    [
        ("public", "1", "0"),
        ("published", "1.0", "0.0"),
        ("o:is_public", "true", "false"),
        ("publicationStatus", "Published", "Draft"),
        ("Communicable", "oui", "non"),
        ("公開可否", "可", "不可"),
    ],
)
def test_what_the_catalogue_does_not_publish_is_private(stub_library, header, shown, withheld):
    stub_library.file("a.jpg", "b.jpg", "c.jpg")
    report = stub_library.load(f"file,{header}\na.jpg,{shown}\nb.jpg,{withheld}\nc.jpg,\n")
    assert [stub_library[name].private for name in ("a.jpg", "b.jpg", "c.jpg")] == [False, True, True]
    assert header in report.problems[0]
