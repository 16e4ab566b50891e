"""Whether `learn` harms open-vocabulary search, on the Idaho towns.

python -m benchmarks.search_after_learn DATA

Half of the photos are taught, with their title and town. The other half are searched by their pixels:
for their own titles, and for the cataloguers' subject terms, which `learn` never sees.
"""

from collections import Counter, defaultdict

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.harness import arguments
from benchmarks.splits import SEEDS, bare_library, print_means, read_rows, teach
from veduta.heritage.model.cached_embeddings import text_vectors
from veduta.heritage.search.rescoring import rescore


def search(store, rows):
    def scores(queries):
        return [rescore(store, each, [row["id"] for row in rows]) for each in text_vectors(store, queries)]

    titles = Counter(row["title"] for row in rows)
    unique = {row["title"]: place for place, row in enumerate(rows) if titles[row["title"]] == 1}
    found = [
        (each > each[own]).sum() < 10 for each, own in zip(scores([*unique]), unique.values(), strict=True)
    ]
    subjects = [{term.strip().lower() for term in row["subject"].split(";")} - {""} for row in rows]
    terms = sorted(
        term for term, count in Counter(t for each in subjects for t in each).items() if count >= 3
    )
    precisions = [
        average_precision_score([term in each for each in subjects], ranking)
        for term, ranking in zip(terms, scores(terms), strict=True)
    ]
    return {"titles, recall@10": np.mean(found), "subject terms, mean average precision": np.mean(precisions)}


def main():
    options, figures = arguments(__doc__).parse_args(), defaultdict(list)
    collection = options.data / "archives/idaho-towns"
    with bare_library(collection / "photos", options.library) as library:
        ids = {photo.path.name: photo.id for photo in library.photos()}
        rows = [
            row | {"id": ids[row["filename"]]}
            for row in read_rows(collection / "metadata.csv")
            if row["filename"] in ids
        ]
        for seed in SEEDS:
            shuffled = np.random.default_rng(seed).permutation(rows).tolist()
            taught, asked = shuffled[::2], shuffled[1::2]
            said = [(row["filename"], row["location"].rpartition("--")[2], row["title"]) for row in taught]
            teach(library, ["file", "town", "title"], said)
            found = {f"before learn: {name}": value for name, value in search(library.store, asked).items()}
            found["shared space used"] = library.learn().search.kept
            found |= {f"after learn: {name}": value for name, value in search(library.store, asked).items()}
            for name, value in found.items():
                figures[name].append(value)
    print_means(figures)


if __name__ == "__main__":
    main()
