from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veduta import Library
from veduta.heritage.describe.questions.claims import number_in, year_in
from veduta.store.entities import EntityDraft, FactDraft, save_entities


@pytest.fixture(scope="module")
def oxford(tmp_path_factory, sheets):
    with Library(tmp_path_factory.mktemp("graph") / "library") as library:
        library.add(graph=sheets)
        yield library


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("Who was the architect of the Radcliffe Camera?", "James Gibbs", "Townesend"),
        ("who built the radcliffe library", "William Townesend", "Gibbs"),
        ("When did the Sheldonian go up?", "1664", "1681"),
        ("When was the Radcliffe Camera finished?", "1748", "1737"),
        ("What did the Sheldonian Theater cost to build?", "£14,470", "1664"),
        ("Why was Carfax Conduit taken down?", "coaches", "1617"),
        ("How long did Carfax Conduit stand?", "170 years", "Radcliffe"),
        ("Is Carfax Conduit still standing?", "No", "Yes"),
        ("How many bells does Tom Tower have?", "1", "1681"),
        ("Who designed Tom Tower, and when was it built?", "Christopher Wren;1681", "Kempster"),
        ("What did Wren design?", "Sheldonian Theatre;Tom Tower", "Clarendon"),
        ("Besides Tom Tower, what did Wren design?", "Sheldonian Theatre", "Tom Tower"),
        ("Who designed Keble Chapel?", "William Butterfield", "Wren"),
        ("What is part of Christ Church?", "Tom Tower", "Sheldonian"),
        ("What replaced the University Church?", "Sheldonian Theatre", "Tom"),
        ("Which building has a painted ceiling?", "Sheldonian Theatre", "Tom"),
        ("What else did the architect of Tom Tower design?", "Sheldonian Theatre", "Tom Tower"),
        ("Which buildings share a style with the Clarendon Building?", "Sheldonian Theatre", "Clarendon"),
        ("Where was the Radcliffe Camera's architect born?", "Aberdeen", "1737"),
        ("Who built the building that Hawksmoor designed?", "William Townesend", "Hawksmoor"),
        ("When was the building designed by James Gibbs built?", "1737", "Townesend"),
        ("How many Baroque buildings are there?", "2:", "Tom"),
        ("Which buildings were built before 1681?", "Carfax Conduit;Sheldonian", "Tom Tower"),
        ("Which of Wren's buildings is the latest?", "Tom Tower", "Sheldonian"),
        ("Which was the most expensive?", "Radcliffe Camera", "Sheldonian"),
        ("Is Tom Tower older than the Sheldonian Theatre?", "No", "Yes"),
        ("Which architect designed the most buildings?", "Christopher Wren", "Gibbs"),
        ("Did Gibbs design Tom Tower?", "No;Christopher Wren", "Yes"),
        ("What is nearest to the Clarendon Building?", "Sheldonian Theatre", "Radcliffe"),
    ],
)
def test_what_the_library_knows_is_answered_with_sources(oxford, question, said, unsaid):
    answer = oxford.ask(question)

    assert all(phrase in (answer.answer or "") for phrase in said.split(";")), answer
    assert unsaid not in answer.answer
    assert answer.sources


@pytest.mark.parametrize(
    "question",
    [
        "Who designed Carfax Conduit?",  # the cell says Unknown
        "Who built the Sheldonian Theatre?",  # only its architect is known
        "Who designed Magdalen Tower?",
        "Who designed Clarendon Tower?",
        "Who designed Gothic Tower?",  # known words, unknown name
        "Who designed the ceiling of the Sheldonian Theatre?",
        "Who designed Tom Tower at Cambridge?",
        "When was the Radcliffe Camera removed?",  # its description dates another's removal
        "Is Tom Tower still standing?",  # no end is recorded, which is not a yes
        "What did Townesend design?",
        "What did Inigo Jones design?",
        "What replaced the Sheldonian Theatre?",
        "Where was Christopher Wren born?",
        "How old was Christopher Wren?",
        "How many windows does the Radcliffe Camera have?",
        "How tall is Tom Tower?",
        "Which buildings were not designed by Wren?",
        "How many buildings did Inigo Jones design?",
        "What is the capital of France?",
    ],
)
def test_what_it_does_not_know_gets_no_answer(oxford, question):
    answer = oxford.ask(question)

    assert (answer.answer, answer.sources) == (None, [])
    assert answer.note


def test_a_misspelt_name_is_pointed_out_and_not_guessed(oxford):
    answer = oxford.ask("Who designed the Radclife Kamera?")

    assert answer.answer is None
    assert "Did you mean 'Radcliffe Camera'?" in answer.note


def test_a_range_of_years_is_a_life_span_only_for_what_is_gone(tmp_path):
    def building(name, standing):
        return EntityDraft(name, facts=[FactDraft("dates", "1737-1749"), FactDraft("standing", standing)])

    with Library(tmp_path / "spans") as library:
        library.store.create()
        save_entities(library.store, "a", [building("North Wing", "Yes"), building("South Wing", "No")])

        assert library.ask("When was the South Wing demolished?").answer == "South Wing stood until 1749."
        assert library.ask("When was the North Wing demolished?").answer is None


WORDS = (
    "who when what which how many is the of and same other than before oldest most photo building tower near"
)
WORDS += " architect built cost called standing 1700 Wren Gibbs Baroque Sheldonian Clarendon in by did ? 's"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7))
def test_any_string_of_words_is_answered_from_sources_or_not_at_all(oxford, words):
    answer = oxford.ask(" ".join([*words, "it"]))

    assert (answer.answer is None) == (not answer.sources)


def test_years_and_amounts_as_catalogues_write_them():
    texts = ["481 AH / 1088 AD", "ca. 1890", "3.5.1923", "1899(?)", "$1,500", "27 BC"]
    assert [year_in(text) for text in texts] == [1088, 1890, 1923, 1899, None, -27]
    assert [number_in(text) for text in ("$1,506,231", "$1.8 million", "5142.5", "?")] == [
        1506231,
        1.8e6,
        5142.5,
        None,
    ]


def test_questions_on_the_photographs(catalogued):
    oldest = catalogued.ask("the oldest photo of the Radcliffe Camera")

    assert "In the garden" in oldest.answer
    assert ([source.path.name for source in oldest.sources], oldest.note) == (
        ["b.jpg"],
        "Photos with no date: 1.",
    )
    assert catalogued.ask("How many photos show buildings by Gibbs?").answer.startswith("3 photos")
    assert catalogued.ask("How many pictures were taken after 1875?").answer == "2 photos."
    assert catalogued.ask("How many photos of the Clarendon Building?").answer.startswith("0 photos")
    assert "Gibbs" in catalogued.ask("Who designed the building with the most photos?").answer
    assert catalogued.ask("Who took the oldest photo?").answer is None


def test_the_command_gives_answer_and_sources_or_null(catalogued, veduta):
    known = veduta("ask", "Who designed Tom Tower?", "--json").json
    unknown = veduta("ask", "Who designed Big Ben?", "--json")

    assert known["answer"] == "Tom Tower was designed by Christopher Wren."
    assert [Path(source["source"]).name for source in known["sources"]] == ["buildings.csv"]
    assert (unknown.code, unknown.json["answer"], unknown.json["sources"]) == (0, None, [])
    refused = veduta("ask", "who " * 200)
    assert (refused.code, "limited to 500" in refused.err) == (2, True)
