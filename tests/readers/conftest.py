"""Readers need no library."""

import pytest

from veduta.readers.catalogues import inspect_catalogue
from veduta.readers.graphs.reading import read_knowledge


@pytest.fixture
def write(tmp_path):
    def write(content, name="catalogue.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def inspect(write):
    return lambda text, **options: inspect_catalogue(write(text), **options)


@pytest.fixture
def read(write):
    """Read a graph or map with this content, and give its things by name. `read.last` is all that it said."""

    def read(name, content):
        read.last = read_knowledge(write(content, name))
        return {draft.name: draft for draft in read.last.drafts}

    return read
