"""From the bytes of an RDF file to triples. Nothing is fetched: no context, import or external entity."""

import json
import logging
import re
from typing import Any

import rdflib
from rdflib.term import Node

from veduta.errors import VedutaError

Triple = tuple[Node, Node, Node]

# Relative IRIs would otherwise take the file's local path, and could carry it into an export.
LOCAL = "http://local.invalid/"
_XML = re.compile(rb"\s*(?:<\?xml|<!|<[\w.:-]+\s[^>]*xmlns)|\xff\xfe<|\xfe\xff\x00<")
_BY_SUFFIX = {".trig": "trig", ".nq": "nquads", ".n3": "n3"}
# Predicates are recognised by their local names, so a published context can be done without.
_STAND_IN = {"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}

rdflib.NORMALIZE_LITERALS = False  # or the year "1088"^^xsd:gYear would gain a month and a day
logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # it logs a traceback for every odd date


def parse_text(data: bytes, suffix: str, name: str) -> list[Triple]:
    """RDF/XML, Turtle or a relative of Turtle, whichever the content is."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if _XML.match(data):
        return _parse(data.lstrip(), "xml", f"{name} is not valid RDF/XML")
    return _parse(data, _BY_SUFFIX.get(suffix, "turtle"), f"{name} is not valid Turtle")


def parse_json_ld(document: Any, name: str) -> tuple[list[Triple], list[str]]:
    """The triples, and a note on each remote context that was not fetched."""
    remote: list[str] = []
    text = json.dumps(_offline(document, remote))
    problems = [
        f"The context {address} was not fetched, so its terms were read as plain words."
        for address in dict.fromkeys(remote)
        if "//schema.org" not in address
    ]
    return _parse(text.encode(), "json-ld", f"{name} is not valid JSON-LD"), problems


def _offline(value: Any, remote: list[str], is_context: bool = False) -> Any:
    if isinstance(value, list):
        return [_offline(each, remote, is_context) for each in value]
    if isinstance(value, dict):
        kept = {
            key: _offline(each, remote, key == "@context") for key, each in value.items() if key != "@import"
        }
        return _offline(str(value["@import"]), remote, True) | kept if "@import" in value else kept
    if is_context and isinstance(value, str):
        remote.append(value)
        return _STAND_IN
    return value


def _parse(data: bytes, syntax: str, complaint: str) -> list[Triple]:
    graph = rdflib.Graph()
    try:
        graph.parse(data=data, format=syntax, publicID=LOCAL)
    except UnicodeDecodeError as error:
        raise VedutaError(f"{complaint}: it is not saved as UTF-8.") from error
    except Exception as error:  # each of rdflib's parsers has its own errors, assertions among them
        raise VedutaError(f"{complaint}: {' '.join(str(error).split())[:200]}") from error
    return [triple for triple, _ in graph.store.triples((None, None, None))]  # named graphs too
