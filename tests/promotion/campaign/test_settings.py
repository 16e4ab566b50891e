import pytest
from PIL import Image

from veduta import VedutaError
from veduta.promotion.campaign.brand import read_brand
from veduta.promotion.campaign.fonts import SANS


def test_a_file_saved_by_notepad_is_read_with_paths_relative_to_it(tmp_path):
    logo = Image.new("RGBA", (40, 40))
    logo.paste("red", (10, 10, 30, 20))
    logo.save(tmp_path / "logo.png")
    lines = [
        'logo = "logo.png"',
        'font = "source sans 3"',
        'own = "Zürich Tourismus"',
        "[colours]",
        'primary = "#802"',
    ]
    (tmp_path / "a.toml").write_bytes("\r\n".join(lines).encode("utf-8-sig"))

    brand = read_brand(tmp_path / "a.toml")

    assert (brand.logo.size, brand.font, brand.own) == ((20, 10), (SANS,), ("Zürich Tourismus",))
    assert brand.primary == (0x88, 0x00, 0x22)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[colors]\nprimary = "red"', "Did you mean 'colours'"),
        ('[colours]\nprimary = "13233a"', "#13233a"),
        ('[colours]\nlogo = "a.png"', "above the first"),
        ('[headlines]\nown = "Town archive"', "above the first"),
        ("place = “Oxford”", "line 1.*straight quotes"),
        ('[headlines]\nSt.Mary = "Climb the tower"', "in quotes"),
        ('[translations]\n"Built in {}" = "Erbaut {}"', r"\[translations.de\]"),
        ('[translations.de]\n"Built in {}" = "Erbaut"', "must keep its {}"),
        ('logo = "gone.png"', "gone.png cannot be used .no such file"),
        ('font = "No Such Face"', "neither a file nor installed"),
        ('font = "a.toml"', "not a font"),
        (f'[headlines]\na = "{"long " * 30}"', "limit of 120"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")

    with pytest.raises(VedutaError, match=cause):
        read_brand(tmp_path / "a.toml")
