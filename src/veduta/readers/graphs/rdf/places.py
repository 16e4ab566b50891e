"""Where a node is, however its graph says so."""

import re
from collections import Counter

from rdflib import Literal
from rdflib.term import Node

from veduta.readers.drafts import Position
from veduta.readers.geometry import position_of, wkt_position
from veduta.readers.graphs.rdf import terms
from veduta.readers.graphs.rdf.graph import Graph

_PAIR = re.compile(r"(?:geo:)?\s*(-?\d+(?:\.\d+)?)[\s,;]+(-?\d+(?:\.\d+)?)(?:[\s,;].*)?")
_DEEPEST = 3


class Places:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._users = Counter(place for node in graph.subjects for place in graph.values(node, terms.LOCATED))
        self.assumed_order = False  # whether a gml:pos named no axis order

    def position(self, node: Node, depth: int = 0) -> Position | None:
        graph = self._graph
        if own := self._own_position(node):
            return own
        # A place that several things share is their town, and its centre is not their position.
        places = graph.values(node, terms.LOCATED)
        nearby = [each for each in places if self._users[each] == 1 or graph.classes(each) & terms.DETAILS]
        nearby += [seats[0] for term in terms.SEATED if len(seats := graph.values(node, {term})) == 1]
        for place in nearby if depth < _DEEPEST else []:
            if not isinstance(place, Literal) and (found := self.position(place, depth + 1)):
                return found
        return None

    def _own_position(self, node: Node) -> Position | None:
        graph = self._graph
        norths, easts = graph.values(node, terms.LATITUDE), graph.values(node, terms.LONGITUDE)
        if norths and easts:
            return position_of(norths[0], easts[0])
        for shape in graph.values(node, terms.SHAPE | terms.LOCATED):
            if found := wkt_position(str(shape)):
                return found
            if pair := _PAIR.fullmatch(str(shape)):
                # GML has x before y unless its reference system says otherwise; GeoRSS has latitude first.
                grid = "".join(map(str, graph.values(node, {"srsname"})))
                if shape in graph.values(node, {"pos"}) and "4326" not in grid:
                    self.assumed_order |= not grid
                    return position_of(pair[2], pair[1])
                return position_of(pair[1], pair[2])
        return None
