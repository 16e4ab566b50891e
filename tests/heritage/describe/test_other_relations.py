"""Questions over a graph whose relations are not the vocabulary's."""

import pytest

from veduta import Library

GRAPH = """\
subject,relation,object
Town Hall,plannedBy,Alfred Waterhouse
Town Hall,constructionStarted,1868
Town Hall,constructionFinished,1877
Town Hall,listedGrade,Grade I
Town Hall,cleanedBy,City Council
Assize Courts,begun,1859
Assize Courts,bombed,1940
Iron Bridge,opened,1781
Iron Bridge,length,60 m
Alfred Waterhouse,studiedUnder,Richard Lane
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relations")
    (folder / "graph.csv").write_text(GRAPH, encoding="utf-8")
    with Library(folder / "library") as library:
        library.add(graph=folder / "graph.csv")
        yield library.ask


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Who designed the Town Hall?", "Alfred Waterhouse"),
        ("When was the Town Hall completed?", "1877"),
        ("What grade is the Town Hall?", "Grade I"),
        ("When were the Assize Courts bombed?", "1940"),
        ("When was Iron Bridge built?", "opened: 1781"),
        ("How long is Iron Bridge?", "60 m"),
        ("Who studied under Richard Lane?", "Alfred Waterhouse"),
    ],
)
def test_answered(ask, question, said):
    assert said in ask(question).answer


@pytest.mark.parametrize(
    "question",
    [
        "When were the Assize Courts completed?",
        "Which buildings were completed in 1859?",
        "Why were the Assize Courts bombed?",
        "When was the Town Hall cleaned?",
        "Who studied under Alfred Waterhouse?",
    ],
)
def test_a_fact_that_answers_another_question_is_no_answer(ask, question):
    assert ask(question).answer is None


def test_the_note_says_in_plain_words_what_is_lacking(ask):
    assert "no present state" in ask("Is Iron Bridge still standing?").note
    assert "begun: 1859" in ask("When were the Assize Courts completed?").note
