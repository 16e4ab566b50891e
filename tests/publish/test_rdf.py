"""The graph as it is exported."""

import pytest
import rdflib

from veduta import Disclosure
from veduta.publish.exporting import export_graph
from veduta.readers.dates.period import DateRange
from veduta.store.database import Store
from veduta.store.entities import EntityDraft, FactDraft, import_graph, list_entities, save_entities


def facts(entity):
    return {(fact.relation, fact.object) for fact in entity.facts}


@pytest.mark.parametrize("name", ["graph.ttl", "graph.jsonld", "graph.rdf", "graph.nt"])
def test_an_export_imports_back_to_the_same_entities_and_facts(store, add_photo, tmp_path, name):
    odd = [
        ("title", 'a "quoted" <b> \\ word\nand a line'),
        ("1st Größe (m²)", "007"),
        ("has type", "x"),
        ("date", "1890"),
    ]
    drafts = [
        EntityDraft(
            "Lodge",
            "1",
            ["Pförtnerhaus"],
            "image",
            (51.7587694, -1.2569368),
            [FactDraft(*each) for each in odd],
        ),
        EntityDraft("Lodge", "2", position=(51.77, -1.25), facts=[FactDraft("replaced by", "Lodge", "1")]),
        EntityDraft("Josselyn & Taylor", category="firm"),
    ]
    add_photo("p", save_entities(store, "a", drafts).ids[0], title="The gate")
    copy = Store(tmp_path / "copy")

    path = export_graph(store, tmp_path / name, Disclosure(private=True)).path
    import_graph(copy, path)

    def contents(library):
        return {
            (e.name, *e.other_names, e.category, e.position, frozenset(facts(e)))
            for e in list_entities(library)
        }

    assert contents(copy) == contents(store)
    assert import_graph(store, path).added == 0


def test_an_export_holds_nothing_private(store, add_photo, tmp_path):
    drafts = [
        EntityDraft("Old Main", facts=[FactDraft("scan", "/scans/vault/plan.tif")]),
        EntityDraft("Ward Nine"),
    ]
    public, hidden = save_entities(store, str(tmp_path / "catalogue.csv"), drafts).ids
    date = DateRange("1890s", "1890-01-01", "1899-12-31")
    add_photo("a", public, title="The tower", date=date, position=(42.5, -93.5), extra={"donor": "a bequest"})
    add_photo("b", public, kind="file", position=(11.25, 22.25))
    add_photo("c", public, hidden, title="A patient", private=True)

    path = export_graph(store, tmp_path / "out", Disclosure()).path

    text = path.read_text()
    assert all(each in text for each in ("The tower", "1890-01-01/1899-12-31", "42.5"))
    assert not [
        each for each in ("patient", "Ward Nine", "11.25", "bequest", "vault", str(tmp_path)) if each in text
    ]
    assert len(list(rdflib.Graph().parse(path).subjects(rdflib.SDO.about))) == 2
