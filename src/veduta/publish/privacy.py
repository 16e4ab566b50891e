"""What the public may see of a record. Every page and export gets its photos and facts through here."""

import re
from dataclasses import replace
from pathlib import Path

from veduta.publish.options import Disclosure
from veduta.readers.names import spaced, words
from veduta.store.entities import Fact
from veduta.store.photos import Photo
from veduta.store.public import words_without_paths

# A catalogue's row about a building has the same office columns as its other rows. So one of its columns
# is public only if every word of the heading is one that describes a place.
_DESCRIBING = """
address adresse and anno ano annee architect architecte architects architectural architecture architekt
architetto arquitecto artist at baujahr bauzeit beschreibung bouwjaar build builder building built by campus
category city closed completed completion constructed construction contractor country county creator current
date dates datum dedicated dedication demolished demolition descripcion description descrizione designed
designer destroyed district end engineer epoque era erbaut estilo floors for former founded founder function
gone height historic history in jahr kind lieu listed located location material materials named neighborhood
neighbourhood of opened opening original ort part period place razed region renovated renovation sculptor
significance standing start started state stil storeys stories street style subject summary town type use
website wikidata wikipedia year years 建築家 竣工 建筑师 建造年份 描述 説明
"""
# Graphs and maps are knowledge by intent, so there only the office's own headings are held back.
_CONFIDENTIAL = re.compile(
    r"\b(?:don(?:or|at)\w*|notes?|remarks?|internal|private|confidential|staff|contact|e ?mail|phone|fax"
    r"|serial|acqui\w+|insur\w+|apprais\w+|spender\w*|schenk\w+|notiz\w*|(?:an|be)merkung\w*|intern[eo]?"
    r"|donante|notas?|observaciones|remarques?|opmerking\w*|備 考|备 注|寄 贈|捐 赠)\b"
)
_DESCRIBING_WORDS = frozenset(words(_DESCRIBING))


def public_photo(photo: Photo, disclosure: Disclosure) -> Photo:
    """The record without local paths, a camera's position, or columns that were not asked for."""
    if photo.position_source == "file" and not disclosure.camera_positions:
        photo = replace(photo, latitude=None, longitude=None, position_source=None)
    return replace(
        words_without_paths(photo),
        path=Path(),
        thumbnail=Path(),
        extra={column: cell for column, cell in photo.extra.items() if disclosure.names(column)},
    )


def is_public(fact: Fact, disclosure: Disclosure, from_catalogue: bool) -> bool:
    heading = words(spaced(fact.relation))
    if disclosure.names(fact.relation):
        return True
    if from_catalogue:
        return _DESCRIBING_WORDS.issuperset(heading)
    return not _CONFIDENTIAL.search(" ".join(heading))
