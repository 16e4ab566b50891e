"""Graphs into a library: what a second file, or a second import, does."""

import pytest

from veduta import VedutaError
from veduta.store.entities import import_graph, list_entities

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
TRIPLES = """Old Main,architect,C.A. Dunham
Old Main,type,building
Old Main,replacedBy,beardshear hall
Beardshear Hall,architect,Proudfoot & Bird
"""


@pytest.fixture
def read(store, tmp_path):
    """Import a file with this content, and give the library's entities by name."""

    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        read.report = import_graph(store, path)
        return {entity.name: entity for entity in list_entities(store)}

    return read


def facts(entity):
    return {(fact.relation, fact.object) for fact in entity.facts}


def test_a_wikidata_query_result_joins_its_item(read):
    item = "http://www.wikidata.org/entity/Q1"
    read("item.ttl", f'<{item}> <http://www.w3.org/2000/01/rdf-schema#label> "La Pedrera" .')
    found = read(
        "query.csv", f"item,itemLabel,architectLabel,inception\n{item},Casa Milà,Gaudí,1906-01-01T00:00:00Z\n"
    )
    assert list(found) == ["La Pedrera"]
    assert facts(found["La Pedrera"]) >= {("architect", "Gaudí"), ("inception", "1906")}


def test_a_renamed_file_replaces_what_it_said_and_another_file_does_not(read, tmp_path):
    header, kept = "subject,relation,object\n", "Mill,built,1800\nMill,style,Plain\n"
    read("graph.csv", f"{header}{kept}Mill,floors,9\n")
    (tmp_path / "graph.csv").unlink()
    assert facts(read("final.csv", header + kept)["Mill"]) == {("built", "1800"), ("style", "Plain")}
    (tmp_path / "final.csv").unlink()
    assert len(read("owners.csv", f"{header}Mill,owner,City\n")["Mill"].facts) == 3


def test_a_moved_and_corrected_file_replaces_what_it_said(read, tmp_path):
    read("graph.csv", TRIPLES)
    (tmp_path / "graph.csv").unlink()
    (tmp_path / "moved").mkdir()

    found = read("moved/graph.csv", TRIPLES.replace("Proudfoot & Bird", "Proudfoot and Bird"))

    assert facts(found["Beardshear Hall"]) == {("architect", "Proudfoot and Bird")}


def test_a_broken_file_names_the_cause_and_keeps_the_last_import(read, store):
    read("graph.ttl", f'<http://example.org/a> {LABEL} "Old Main" .')
    for content, cause in [
        (":a :b", "not valid Turtle"),
        ("", "nothing that has a name"),
        (b'<a> <b> "\xe9" .', "UTF-8"),
    ]:
        with pytest.raises(VedutaError, match=cause):
            read("graph.ttl", content)
    assert [entity.name for entity in list_entities(store)] == ["Old Main"]


def test_a_fact_points_at_the_entity_that_it_names(read):
    found = read("graph.csv", TRIPLES)

    assert found["Old Main"].facts[1].object_id == found["Beardshear Hall"].id


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("halls.ttl", f'[] {LABEL} "Old Main" ; <urn:architect> [ {LABEL} "Dunham" ] .'),
        (
            "halls.jsonld",
            '{"@context": "https://schema.org", "name": "Gym", "architect": {"name": "Dunham"}}',
        ),
    ],
)
def test_things_without_an_address_are_unchanged_by_a_second_import(read, name, content):
    read(name, content)
    read(name, content)

    assert (read.report.added, read.report.unchanged) == (0, 2)
