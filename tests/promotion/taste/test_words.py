import pytest
from safetensors.numpy import load_file

from veduta.promotion.taste.words import LOOKS, read_words
from veduta.weights import shipped


@pytest.mark.parametrize(
    ("text", "looks"),
    [
        ("Warm, BRIGHT", {"warm": 1, "bright": 1}),
        ("tonos cálidos y luminosos", {"warm": 1, "bright": 1}),
        ("nicht zu bunt, sehr dunkel", {"vivid": -0.6, "dark": 1.5}),
        ("un peu delave", {"faded": 0.5}),
        ("тёплые тона", {"warm": 1}),
        ("温暖明亮", {"warm": 1, "bright": 1}),
        ("따뜻한 느낌", {"warm": 1}),
        ("high contrast black-and-white", {"contrasty": 1, "monochrome": 1}),
        ("no grain or vignette but crisp", {"grainy": -0.6, "vignette": -0.6, "sharp": 1}),
        ("warm evening light", {"warm": 1}),
        ("light and airy", {"airy": 1}),
    ],
)
def test_listed_words_are_read_with_their_endings_and_modifiers(text, looks):
    assert read_words(text).looks == looks


def test_the_encoder_reads_an_unlisted_language_and_passes_over_what_is_no_look():
    reading = read_words("đen trắng, bicycle")
    assert (reading.looks, reading.unread) == ({"monochrome": 1}, ["bicycle"])


def test_the_shipped_table_has_every_look():
    assert set(load_file(shipped("look-words"))) == {*LOOKS, "centre", "directions"}
