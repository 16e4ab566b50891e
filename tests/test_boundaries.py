"""SQL stands only in `store/`. import-linter guards the import of sqlite3; this guards the rest."""

import ast
import re
from pathlib import Path

import pytest

import veduta

PACKAGE = Path(veduta.__file__).parent
CONNECTION = {"db", "execute", "executemany", "executescript"}
SQL = re.compile(r"\b(SELECT|WHERE|JOIN|PRAGMA|INSERT (OR|INTO)|DELETE FROM|(ORDER|GROUP) BY)\b|\w = \?")


def lines_with_sql(source):
    def is_sql(node):
        if isinstance(node, ast.Attribute):
            return node.attr in CONNECTION
        return isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)

    return sorted({node.lineno for node in ast.walk(ast.parse(source)) if is_sql(node)})


@pytest.mark.parametrize("source", ["store.db", "db.execute(query)", 'f"WHERE {shown}"', '"checksum = ?"'])
def test_a_connection_or_a_fragment_is_noticed(source):
    assert lines_with_sql(source) == [1]


def test_no_module_outside_the_store_holds_sql():
    found = {
        file.relative_to(PACKAGE).as_posix(): lines
        for file in PACKAGE.rglob("*.py")
        if not file.is_relative_to(PACKAGE / "store") and (lines := lines_with_sql(file.read_bytes()))
    }

    assert found == {}
