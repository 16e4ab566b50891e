"""The Add page shows what will be stored, and it and the Publish page say what is held."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from veduta import Library

SHEET = "input[data-name=metadata]"


def test_the_preview_is_what_is_stored_whatever_was_chosen_for_another_sheet(visitor, studio):
    page, header = visitor.page, "file,title,Public,donor\n"
    studio.load(header + "c.jpg,The clock,no,Lee\n", "first.csv", columns={"public": ""})
    second = studio.write(header + "d.jpg,Gate,Yes,Lee\ne.jpg,Yard,Embargoed,Roe\n", "second.csv")
    studio.open("add")
    page.set_input_files(SHEET, second)

    expect(page.locator("#role-public")).to_have_value("Public")
    expect(page.locator("#reading tbody td:nth-child(3)")).to_have_text(
        ["Public", "Private (Public: Embargoed)"]
    )
    expect(page.locator("#held")).to_contain_text("1 of 2 rows will be private")
    expect(page.locator("#held")).to_contain_text("donor")
    visitor.inspect()
    visitor.press("Add to the library")
    visitor.wait_for(".outcome")

    expect(page.locator(".outcome")).to_contain_text("'Embargoed': row 3")
    assert [studio[name].private_reason for name in ("d.jpg", "e.jpg")] == [None, "Public: Embargoed"]
    visitor.press("Undo: Import second.csv")
    expect(page.locator(".changes li").first).to_contain_text("Undone")
    assert studio["d.jpg"].title is None


def test_a_corrected_sheet_stays_with_its_own_delivery(visitor, serving, photos, tmp_path):
    def sheet(box, year, first, private=""):
        rows = f"1.jpg,{first},{year}1,\n2.jpg,{box} two,{year}2,{private}\n"
        return f"file,title,date,private\n{rows}"

    deliveries = (
        ("ab", sheet("Red", 190, "Red one", "yes")),
        ("de", sheet("Blue", 195, "Blue one")),
        ("", sheet("Red", 190, "Red one mended", "yes")),
    )
    page = visitor.page
    with Library() as library, serving(library) as address:
        for pictures, text in deliveries:
            (folder := tmp_path / f"box-{pictures}").mkdir()
            (folder / "catalogue.csv").write_text(text)
            files = [shutil.copy(photos / f"{n}.jpg", folder / f"{i}.jpg") for i, n in enumerate(pictures, 1)]
            page.goto(f"{address}add")
            page.set_input_files("input[data-name=pictures]", files)
            page.set_input_files(SHEET, folder / "catalogue.csv")
            visitor.press("Add to the library")
            visitor.wait_for(".outcome")

        found = {photo.title: photo.private for photo in library.photos()}
    assert found == {"Red one mended": False, "Red two": True, "Blue one": False, "Blue two": False}


def test_each_export_says_what_it_held_and_only_the_rdf_can_take_it_in(visitor, studio):
    page, outcome = visitor.page, visitor.page.locator(".outcome")

    def export(kind, name):
        visitor.press(f"Export {kind}")
        with page.expect_download() as started:
            page.get_by_role("link", name=f"Download {name}").click()
        return Path(started.value.path()).read_text()

    studio.open("publish")
    assert "The ward" not in export("RDF", "graph.ttl")
    expect(outcome).to_contain_text("1 × Access: Staff only")
    expect(outcome).to_contain_text("1 × Only private photos show it")
    page.get_by_label("Include what is private").check()
    assert "The ward" not in export("CSV", "catalogue.csv")
    expect(outcome).to_contain_text("1 × Access: Staff only")

    assert "The ward" in export("RDF", "private-graph.ttl")
    expect(outcome).to_contain_text("Do not publish it")
    expect(outcome).not_to_contain_text("Private photos left out")
    assert "The ward" not in (studio.library.folder / "made/rdf/graph.ttl").read_text()
