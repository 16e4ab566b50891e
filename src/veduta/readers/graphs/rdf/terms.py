"""What predicates and classes mean, by their local names.

Dublin Core, schema.org, SKOS, GeoNames and the CIDOC-CRM, in all its editions and local copies, agree on
these words far more than on namespaces.
"""

import re
from functools import cache
from urllib.parse import unquote

from veduta.readers.names import spaced

OWN = "urn:veduta:"  # relations and categories that veduta exported: plain words, with no special meaning

_CRM_CODE = re.compile(r"[A-Z]{1,2}\d+[a-z]?[_.]")
_WIKIDATA_PROPERTY = re.compile(r"https?://www\.wikidata\.org/prop/direct/(P\d+)")
# An extract seldom holds the labels of its properties.
_WIKIDATA = {
    "P17": "country",
    "P18": "image",
    "P19": "place of birth",
    "P20": "place of death",
    "P31": "instance of",
    "P84": "architect",
    "P88": "commissioned by",
    "P106": "occupation",
    "P112": "founded by",
    "P127": "owned by",
    "P131": "located in",
    "P137": "operator",
    "P138": "named after",
    "P140": "religion",
    "P149": "architectural style",
    "P170": "creator",
    "P180": "depicts",
    "P186": "material",
    "P193": "main building contractor",
    "P276": "location",
    "P279": "subclass of",
    "P281": "postal code",
    "P361": "part of",
    "P366": "use",
    "P466": "occupant",
    "P527": "has part",
    "P547": "commemorates",
    "P569": "date of birth",
    "P570": "date of death",
    "P571": "inception",
    "P576": "date demolished",
    "P625": "coordinate location",
    "P631": "structural engineer",
    "P669": "street",
    "P856": "website",
    "P1083": "capacity",
    "P1101": "floors",
    "P1365": "replaces",
    "P1366": "replaced by",
    "P1435": "heritage designation",
    "P1448": "official name",
    "P1449": "nickname",
    "P1619": "date opened",
    "P1705": "native label",
    "P2043": "length",
    "P2048": "height",
    "P6375": "street address",
}

# Predicates. Within NAMES and CLASSIFIED, earlier ones win.
NAMES = ("preflabel", "preferredname", "name", "title", "label", "identifiedby", "appellation", "fn")
OTHER_NAMES = {
    "altlabel",
    "alternatename",
    "alternative",
    "alternativename",
    "alternativelabel",
    "hiddenlabel",
}
OTHER_NAMES |= {"officialname", "nickname", "nick", "nativelabel", "variantname", "formername", "alias"}
CLASSIFIED = {"instanceof", "type", "classifiedas", "additionaltype", "category"}
SAME = {"sameas", "exactmatch", "equivalent"}
LATITUDE, LONGITUDE = {"lat", "latitude"}, {"long", "lon", "lng", "longitude"}
SHAPE = {"aswkt", "wkt", "coordinatelocation", "placeisdefinedby", "definedby", "geometry", "point", "pos"}
SHAPE |= {"latlong", "coordinates", "geo"}
LOCATED = {"geo", "geometry", "defaultgeometry", "centroid", "location", "where", "spatial", "place"}
LOCATED |= {"currentlocation", "formerorcurrentlocation", "placeisdefinedby", "point", "coordinates"}
SEATED = ("primaryplace", "primarysite", "occupies")  # an institution is where its seat is
CONTENT = {"value", "content", "symboliccontent", "note", "text", "literalform", "contenturl", "url", "date"}
CONTENT |= {"atsometimewithin", "inxsddate"}
MADE = {"produced", "created", "broughtintoexistence", "destroyed", "modified", "tookoutofexistence"}
MADE |= {f"was{each}by" for each in MADE} | {f"{each}by" for each in MADE}
UNITS = {"unit", "unittext"}
ONTOLOGY = {"subclassof", "subpropertyof", "equivalentproperty", "equivalentclass", "directclaim"}

# Classes.
VOCABULARY = {"class", "property", "objectproperty", "datatypeproperty", "annotationproperty", "ontology"}
VOCABULARY |= {"type", "language", "material", "measurementunit", "conceptscheme", "restriction", "datatype"}
EVENTS = {"production", "creation", "beginningofexistence", "destruction", "endofexistence", "modification"}
EVENTS |= {"birth", "death", "formation", "dissolution", "acquisition", "partaddition", "partremoval"}
ADDRESSES = {"address", "postaladdress"}
TIMES = {"timespan", "interval", "instant", "periodoftime"}
IDENTIFIERS = {"identifier"}
MEASURES = {"propertyvalue", "quantitativevalue", "dimension"}
DETAILS = EVENTS | ADDRESSES | TIMES | IDENTIFIERS  # nodes that only hold details of another
DETAILS |= {"appellation", "name", "title", "label", "linguisticobject", "dimension", "point", "geometry"}
DETAILS |= {"linguisticappellation", "actorappellation", "placeappellation", "geocoordinates", "geoshape"}
DETAILS |= {"propertyvalue", "quantitativevalue", "openinghoursspecification", "contactpoint", "statement"}
MEDIA = {"website", "webpage", "image", "imageobject", "photograph", "canvas", "iiifmanifest", "dataset"}
MEDIA |= {"article", "breadcrumblist", "listitem", "dump", "reference", "aggregation", "webresource"}
MEDIA |= {"review", "offer"}
GENERIC = {"thing", "resource", "namedindividual", "item", "feature", "spatialthing", "crmentity"}
BROAD = {"place", "touristattraction", "humanmadeobject", "manmadeobject", "physicalhumanmadething", "site"}
BROAD |= {"physicalmanmadething", "humanmadefeature", "manmadefeature", "physicalthing", "concept"}


def local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri)[-1])


@cache
def in_words(iri: str) -> str:
    """Gives "is composed of" for crm:P46_is_composed_of, and "architect" for wdt:P84."""
    if found := _WIKIDATA_PROPERTY.fullmatch(iri):
        return _WIKIDATA.get(found[1], found[1])
    name = local_name(iri)
    code = _CRM_CODE.match(name)
    return spaced(name[code.end() :] if code else name).replace("-", " ") or iri


@cache
def term(iri: str) -> str:
    """The form in which the sets above list a predicate or class."""
    if iri.startswith(OWN):
        return ""
    return re.sub(r"^(?:is|has) |\W", "", in_words(iri).lower())


def is_wikidata_detail(predicate: str) -> bool:
    """Wikidata states each fact twice; only the direct form is read."""
    return "wikidata.org/prop/" in predicate and not _WIKIDATA_PROPERTY.fullmatch(predicate)
