"""Graphs and maps as other programs and other countries write them."""

import json

import pytest


def facts(entity):
    return {(fact.relation, fact.object) for fact in entity.facts}


@pytest.mark.parametrize(
    "text",
    [
        "podmiot;relacja;obiekt\nCasa Milà;architect;Antoni Gaudí\n",
        "onderwerp;eigenschap;waarde\nCasa Milà;architect;Antoni Gaudí\n",
        "Source,Target,Type\nCasa Milà,Antoni Gaudí,architect\n",
    ],
)
def test_triples_under_other_headers(read, text):
    assert facts(read("graph.csv", text)["Casa Milà"]) == {("architect", "Antoni Gaudí")}


def test_a_measure_keeps_its_name_and_unit(read):
    hall = {
        "@context": "https://schema.org",
        "name": "Stadshuset",
        "description": "<p>Brick &amp; gold</p>",
        "additionalProperty": {"@type": "PropertyValue", "name": "height", "value": 106, "unitText": "m"},
    }
    found = read("hall.jsonld", json.dumps(hall)) | read(
        "tower.ttl",
        """@prefix crm: <http://www.cidoc-crm.org/cidoc-crm/> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <http://example.org/1> rdfs:label "Torre del Mangia" ; crm:P43_has_dimension [
            a crm:E54_Dimension ; crm:P2_has_type [ rdfs:label "height" ] ;
            crm:P90_has_value 88 ; crm:P91_has_unit [ rdfs:label "m" ] ] .""",
    )
    assert {name: facts(entity) for name, entity in found.items()} == {
        "Stadshuset": {("height", "106 m"), ("description", "Brick & gold")},
        "Torre del Mangia": {("height", "88 m")},
    }


def test_a_feature_is_named_by_its_own_name_and_not_its_towns(read):
    named = [
        {"NOM_COMMUNE": "Rouen", "NOM_MONUMENT": "Gros-Horloge"},
        {"BLDG_NAME": "Gym"},
        {"OWNER_NAME": "City"},
    ]
    features = [{"type": "Feature", "properties": each, "geometry": None} for each in named]
    found = read("map.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    assert list(found) == ["Gros-Horloge", "Gym"]


def test_a_table_is_decoded_once(read, caplog):
    text = "nom;architecte;année\nHôtel de ville;Théodore Ballu;1882\nOpéra;Charles Garnier;1875\n"
    assert "Hôtel de ville" in read("table.csv", text.encode("cp1252"))
    assert caplog.text.count("was read as") == 1
