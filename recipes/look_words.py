"""Make the table through which unlisted words are read: python -m recipes.look_words OPEN_PHOTOS"""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from recipes.preference import photo_embeddings
from veduta.promotion.taste.words import LOOKS, embed_looks
from veduta.weights import shipped

DIRECTIONS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--run", type=Path, default=Path("runs/preference"))
    options = parser.parse_args()
    photos = photo_embeddings(options.data, options.run)
    directions = np.linalg.svd(photos - photos.mean(0), full_matrices=False).Vh[:DIRECTIONS]
    looks = np.stack([embed_looks(row["english"].split(", ")[:3]).mean(0) for row in LOOKS.values()])
    seen = (looks - looks.mean(0)) @ directions.T
    table = dict(zip(LOOKS, seen / np.linalg.norm(seen, axis=1, keepdims=True), strict=True))
    table |= {"centre": looks.mean(0), "directions": directions}
    save_file(
        {name: np.ascontiguousarray(row, np.float16) for name, row in table.items()}, shipped("look-words")
    )


if __name__ == "__main__":
    main()
