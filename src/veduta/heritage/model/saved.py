"""What `learn` keeps in the database: named arrays, in parts that are read separately."""

import hashlib
from typing import Any, Literal

import numpy as np
from safetensors.numpy import load, save

from veduta.store.database import Store

Arrays = dict[str, np.ndarray]
Part = Literal["recognition", "search", "graph"]


def part_digest(store: Store, part: Part) -> str | None:
    """None unless that part was learned, and under the library's present model."""
    return _column(store, part, "digest")


def load_part(store: Store, part: Part) -> Arrays | None:
    tensors = _column(store, part, "tensors")
    return None if tensors is None else load(tensors)


def save_part(store: Store, part: Part, arrays: Arrays | None) -> None:
    with store.transaction() as db:
        db.execute("DELETE FROM learned WHERE part = ?", (part,))
        if arrays is not None:
            tensors = save({name: np.array(array, order="C") for name, array in arrays.items()})
            digest = hashlib.sha256(tensors).hexdigest()
            db.execute("INSERT INTO learned VALUES (?, ?, ?, ?)", (part, store.model, digest, tensors))


def _column(store: Store, part: Part, column: str) -> Any:
    if not store.exists:
        return None
    query = f"SELECT {column} FROM learned WHERE part = ? AND model = ?"
    row = store.db.execute(query, (part, store.model)).fetchone()
    return row[0] if row else None


def trained(saved: Arrays | None) -> Arrays | None:
    """The saved recognition part, if it includes a network."""
    return saved if saved and "residual" in saved else None
