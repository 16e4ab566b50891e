"""Find, name, describe, restore, promote and publish the photographs of a place."""

import os

from veduta.errors import VedutaError
from veduta.heritage.search import Filters
from veduta.library import Library
from veduta.store.edits.request import Edit

__all__ = ["Edit", "Filters", "Library", "VedutaError"]

# Read when torch loads. By default its idle threads spin for milliseconds, and on a busy machine that makes
# a job five times as slow.
os.environ.setdefault("GOMP_SPINCOUNT", "5000")
