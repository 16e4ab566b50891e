from hypothesis import given
from hypothesis import strategies as st

from veduta.readers.names import name_key, phrases


@given(st.lists(st.text("abcÉßЖ書1", min_size=1, max_size=3), min_size=1, max_size=4))
def test_any_name_is_a_phrase_of_a_text_that_holds_it(parts):
    name = " ".join(parts)
    assert (name_key(name), 4, 4 + len(name)) in phrases(f"see {name}, please")
