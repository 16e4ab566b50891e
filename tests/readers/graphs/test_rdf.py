import json
import urllib.request

import pytest

PREFIXES = """
@prefix : <http://example.org/site#> . @prefix crm: <http://www.cidoc-crm.org/cidoc-crm/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix geo: <http://www.w3.org/2003/01/geo/wgs84_pos#> .
"""
GAZETTEER = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:u="http://example.org/u#"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:gml="http://www.opengis.net/gml/">
<u:College rdf:about="http://example.org/unit/1a"><dc:title>Keble College</dc:title>
  <u:adr><u:Address><u:postal_code>OX1 3PG</u:postal_code></u:Address></u:adr>
  <u:primaryPlace rdf:resource="http://example.org/b/2b"/><u:inImage><rdf:Bag/></u:inImage>
  <u:hasHomepage><u:Website rdf:about="http://example.org/students/academic"/></u:hasHomepage>
  <u:occupies><rdf:Bag><rdf:li rdf:resource="http://example.org/b/2b"/>
    <rdf:li><u:Building rdf:about="http://example.org/b/3c"><dc:title>http://example.org/3c</dc:title></u:Building></rdf:li>
  </rdf:Bag></u:occupies></u:College>
<u:Building rdf:about="http://example.org/b/2b"><dc:title>Lodge</dc:title>
  <u:hasLocation><gml:Point><gml:pos>-1.2569 51.7588</gml:pos></gml:Point></u:hasLocation></u:Building>
<u:Library rdf:about="http://example.org/unit/4d"><dc:title>Keble Library</dc:title>
  <u:subsetOf rdf:resource="http://example.org/unit/1a"/></u:Library>
</rdf:RDF>"""


def facts(entity):
    return {(fact.relation, fact.object) for fact in entity.facts}


def test_a_gazetteer_with_bags_addresses_and_points_behind_blank_nodes(read):
    found = read("places.rdf", GAZETTEER)

    assert {name: entity.category for name, entity in found.items()} == {
        "Keble College": "College",
        "Keble Library": "Library",
        "Lodge": "Building",
    }
    assert found["Lodge"].position == found["Keble College"].position == (51.7588, -1.2569)
    assert facts(found["Keble College"]) == {
        ("postal code", "OX1 3PG"),
        ("primary place", "Lodge"),
        ("occupies", "Lodge"),
        ("occupies", "unnamed building 3c"),
        ("homepage", "http://example.org/students/academic"),
    }
    [part] = found["Keble Library"].facts
    assert (part.relation, part.object_key) == ("subset of", found["Keble College"].reference)
    assert "longitude, then latitude" in read.last.problems[0]
    assert read("places.rdf", GAZETTEER) == found


def test_cidoc_crm_in_local_words(read):
    text = """
    :Mosque a :Monument ; :identifiedBy "مسجد جامع"@fa, "Friday Mosque"@en ; :isComposedOf :Dome ;
        :broughtIntoExistence [ a crm:E12_Production ;
            :hasTimeSpan [ a crm:E52_Time-Span ; :hasDate "1088 AD" ] ] .
    :Dome a :Monument ; :identifiedBy "North Dome"@en ; crm:P1_is_identified_by :Dome_AltName .
    :Dome_AltName a crm:E41_Appellation ; crm:P1_is_identified_by "Saljuq Dome"@en .
    :Dome_Construction a crm:E12_Production ; :broughtIntoExistence :Dome ; :hasTimeSpan :Dome_Span .
    :Dome_Span a crm:E52_Time-Span ; :hasDate "circa 1500 AD"@en .
    """
    found = read("mosque.ttl", (PREFIXES + text).replace("\n", "\r\n").encode("utf-8-sig"))

    assert {name: each.other_names for name, each in found.items()} == {
        "Friday Mosque": ["مسجد جامع"],
        "North Dome": ["Saljuq Dome"],
    }
    assert facts(found["Friday Mosque"]) == {("is composed of", "North Dome"), ("production date", "1088 AD")}
    assert facts(found["North Dome"]) == {("production date", "circa 1500 AD")}


def test_cidoc_crm_by_the_book(read):
    text = """
    :o1 a crm:E22_Human-Made_Object ; crm:P2_has_type [ a crm:E55_Type ; rdfs:label "library" ] ;
        crm:P1_is_identified_by [ a crm:E42_Identifier ; crm:P190_has_symbolic_content "1047099" ],
            [ a crm:E41_Appellation ; crm:P190_has_symbolic_content "Radcliffe Camera" ] ;
        crm:P53_has_former_or_current_location [ a crm:E53_Place ;
            crm:P168_place_is_defined_by "POINT(-1.254 51.7534)" ] ;
        crm:P108i_was_produced_by [ a crm:E12_Production ; rdfs:label "Building of the Camera" ;
            crm:P14_carried_out_by :a1 ;
            crm:P4_has_time-span [ a crm:E52_Time-Span ; crm:P82a_begin_of_the_begin "1737"^^xsd:gYear ] ] .
    :a1 a crm:E21_Person ; rdfs:label "James Gibbs" .
    """
    found = read("crm.ttl", PREFIXES + text)

    camera = found["Radcliffe Camera"]
    assert (len(found), camera.category, camera.other_names, camera.position) == (
        2,
        "library",
        [],
        (51.7534, -1.254),
    )
    assert facts(camera) == {
        ("identifier", "1047099"),
        ("production carried out by", "James Gibbs"),
        ("production earliest date", "1737"),
    }


def test_wikidata_items_and_properties_read_as_their_labels(read):
    text = """
    wd:Q1 rdfs:label "Tour Eiffel"@fr, "Eiffel Tower"@en ; skos:altLabel "Iron Lady"@en ; wdt:P31 wd:Q2 ;
        wdt:P84 wd:Q3 ; p:P84 [ rdfs:comment "a statement node" ] ; wdt:P9999 "330" ;
        wdt:P571 "1887-01-01T00:00:00Z"^^xsd:dateTime ; wdt:P625 "Point(2.2945 48.8583)" ;
        dct:description "tour à Paris"@fr, "tower in Paris"@en .
    wd:Q2 rdfs:label "lattice tower"@en . wd:Q3 rdfs:label "Stephen Sauvestre"@en .
    wd:P9999 a <http://wikiba.se/ontology#Property> ; rdfs:label "height to tip"@en .
    """
    found = read("wikidata.ttl", PREFIXES + text)

    tower = found["Eiffel Tower"]
    assert set(found) == {"Eiffel Tower", "Stephen Sauvestre"}
    assert (tower.category, tower.position) == ("lattice tower", (48.8583, 2.2945))
    assert tower.other_names == ["Tour Eiffel", "Iron Lady"]
    assert facts(tower) == {
        ("architect", "Stephen Sauvestre"),
        ("inception", "1887"),
        ("height to tip", "330"),
        ("description", "tower in Paris"),
    }


def test_things_with_no_labels_take_the_words_of_their_iri_and_not_their_towns_position(read):
    text = """
    :Old_Main dct:creator :CharlesDunham ; dct:spatial :Ames ; :wings ("north" "south") .
    :FarmHouse dct:spatial :Ames .
    :Ames geo:lat 42.03 ; geo:long -93.62 .
    """
    found = read("plain.ttl", PREFIXES + text)

    assert {name: e.position for name, e in found.items()} == {
        "Ames": (42.03, -93.62),
        "Farm House": None,
        "Old Main": None,
    }
    assert facts(found["Old Main"]) == {
        ("creator", "Charles Dunham"),
        ("spatial", "Ames"),
        ("wings", "north"),
        ("wings", "south"),
    }


@pytest.fixture
def fetched(monkeypatch):
    addresses = []
    monkeypatch.setattr(
        urllib.request.OpenerDirector, "open", lambda _, url, *__, **___: addresses.append(url)
    )
    return addresses


@pytest.mark.parametrize("form", [str, lambda url: [url, {"x": "urn:x"}], lambda url: {"@import": url}])
def test_json_ld_is_read_without_fetching_its_context(read, fetched, tmp_path, form):
    context = tmp_path / "context.json"
    context.write_text('{"@context": {"name": "urn:not-a-name:x"}}')
    document = {
        "@context": form(context.as_uri()),
        "@type": ["Place", "Museum"],
        "name": "Ateneum",
        "geo": {"@type": "GeoCoordinates", "latitude": 60.17, "longitude": "24.944"},
        "address": {"@type": "PostalAddress", "streetAddress": "Kaivokatu 2"},
        "architect": {"@context": form(context.as_uri()), "@type": "Person", "name": "Theodor Höijer"},
    }
    museum = read("museum.jsonld", json.dumps(document))["Ateneum"]

    assert (museum.category, museum.position, fetched) == ("Museum", (60.17, 24.944), [])
    assert facts(museum) == {("street address", "Kaivokatu 2"), ("architect", "Theodor Höijer")}
    assert "was not fetched" in read.last.problems[0]
    assert read("museum.jsonld", json.dumps(document))["Ateneum"] == museum


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("of another file")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'

    assert "Lodge" in read("entity.rdf", doctype + GAZETTEER.replace("Lodge", "Lodge &other;"))


def test_an_ontology_adds_no_entities(read):
    assert not read("terms.ttl", PREFIXES + ':Monument a rdfs:Class ; rdfs:label "Monument" .')
    assert "vocabulary" in read.last.problems[0]
