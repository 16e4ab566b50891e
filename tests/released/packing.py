"""A library and its files as one archive, in which a placeholder stands for the folder that holds them."""

import os
import sqlite3
import tarfile
from contextlib import closing

PLACEHOLDER = "/released-root"


def pack(root, archive):
    _move_paths(root / "library/library.db", str(root), PLACEHOLDER)
    files = sorted(each for each in root.rglob("*") if each.is_file())
    with tarfile.open(archive, "w:xz") as tar:
        for file in files:
            assert bytes(root) not in file.read_bytes(), f"{file} still names the folder it was made in"
            entry = tarfile.TarInfo(file.relative_to(root).as_posix())
            entry.size, entry.mtime = file.stat().st_size, int(file.stat().st_mtime)
            with file.open("rb") as content:
                tar.addfile(entry, content)


def unpack(archive, root):
    with tarfile.open(archive) as tar:
        for entry in tar:
            file = root / entry.name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(tar.extractfile(entry).read())
            os.utime(file, (entry.mtime, entry.mtime))
    _move_paths(root / "library/library.db", PLACEHOLDER, str(root))


def _move_paths(database, old, new):
    """With plain SQLite, since opening it with veduta would migrate it."""
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
            "WHERE t.type = 'table' AND c.type = 'TEXT'"
        ).fetchall()
        for table, column in columns:
            db.execute(
                f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)",
                (old, new),
            )
        # Free pages would keep the old text.
        db.execute("VACUUM")
