"""An editor writes only what the user meant, and overwrites nothing unasked."""

from playwright.sync_api import expect

from veduta import Edit


def test_cancel_and_escape_discard_and_save_sends_only_what_changed(visitor, studio):
    page = visitor.page
    studio.library.edit("b.jpg", Edit(creator="Two\nlines"))
    studio.open(f"photos/{studio['b.jpg'].id}")
    expect(page.locator("#held")).to_have_text("Private. Access: Staff only")
    for leave in (lambda: visitor.press("Cancel"), lambda: page.keyboard.press("Escape")):
        visitor.press("Edit the record")
        expect(page.get_by_label("Title")).to_have_value("The ward")
        page.get_by_label("Title").fill("A slip")
        page.get_by_label("Private").uncheck()
        leave()

    visitor.press("Edit the record")
    page.get_by_label("Date").fill("1920s")
    with page.expect_request(lambda request: request.method == "PATCH") as sent:
        visitor.press("Save")

    assert sent.value.post_data_json == {"date": "1920s"}
    expect(page.locator(".label .kicker")).to_have_text("1920s")


def test_each_edited_field_has_a_way_back_to_the_catalogue(visitor, studio):
    page, library = visitor.page, studio.library
    edit = Edit(
        title="Mine", date="1950", creator="Me", position=(1.0, 2.0), private=False, keywords=["beds"]
    )
    library.edit("b.jpg", edit)
    library.edit("b.jpg", Edit(link=["Town Hall"], unlink=["Asylum"], extra={"Access": "Anyone"}))
    studio.open(f"photos/{studio['b.jpg'].id}")
    visitor.press("Edit the record")

    expect(page.locator(".back")).to_contain_text(
        ["“The ward”", "“1902”", "a blank", "“Asylum”", "a blank", "a blank", "“Staff only”", "closed"]
    )
    for back in page.locator("[name=back]").all():
        back.check()
    page.get_by_label("Creator").fill("Somebody")  # which calls that one off
    visitor.inspect()
    visitor.press("Save")

    expect(page.locator("h1")).to_have_text("The ward")
    photo = studio["b.jpg"]
    assert (photo.private, photo.entities, photo.creator) == (True, ["Asylum"], "Somebody")
    assert library.overridden(photo.id) == {"creator": None}


def test_a_stale_tab_cannot_overwrite_an_exhibition_and_keeps_its_text(visitor, studio):
    page, file = visitor.page, studio.library.folder / "exhibitions" / "mills.md"
    file.parent.mkdir()
    file.write_bytes(b"\r\n# Mills\r\n")
    text = page.locator("[name=markdown]")
    studio.open("exhibitions/mills")
    visitor.press("Edit the text")
    text.fill("# A slip")
    page.keyboard.press("Escape")
    visitor.press("Edit the text")
    expect(text).to_have_value("\n# Mills\n")
    text.fill("# Mine")
    studio.library.save_exhibition("mills", "# Theirs")

    with visitor.refused(409):
        visitor.press("Save")

    expect(page.locator("#text .status")).to_contain_text("changed elsewhere")
    expect(page.locator("#newer textarea")).to_have_value("# Theirs")
    expect(text).to_have_value("# Mine")
    assert file.read_text() == "# Theirs"
    visitor.inspect()
    visitor.press("Replace it with mine")
    expect(page.locator("h1")).to_have_text("Mine")


def test_a_new_style_replaces_its_namesake_only_when_told_to(visitor, studio, photos):
    page, library = visitor.page, studio.library
    library.add_style("Summer", text="warm")
    studio.open("create")
    visitor.press("New style from your photographs")
    page.set_input_files("#style [type=file]", photos / "a.jpg")
    visitor.press("Cancel")
    visitor.press("New style from your photographs")
    page.get_by_label("Name", exact=True).fill("summer")
    page.get_by_label("In words").fill("cold")
    visitor.press("Learn the style")

    expect(page.locator("#style .status")).to_contain_text("already")
    assert [style.text for style in library.styles()] == ["warm"]
    visitor.press("Replace it")
    expect(page.locator("#done")).to_contain_text("Replace the style summer")
    assert [(style.text, style.photos) for style in library.styles()] == [("cold", 0)]
    visitor.press("Undo")
    expect(page.get_by_label("Summer", exact=True)).to_be_visible()
    assert [style.text for style in library.styles()] == ["warm"]
