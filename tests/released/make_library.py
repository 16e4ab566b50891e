"""Make the library that `test_released_library.py` opens. Run it with a released veduta, never a later one:

    git worktree add ../released 81f0f02
    PYTHONPATH=../released/src python tests/released/make_library.py tests/released/81f0f02.tar.xz

The archive also holds `answers.json`: what that release itself answered about the library.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from packing import PLACEHOLDER, pack
from PIL import Image, ImageOps
from skimage import data
from sklearn.datasets import load_sample_image

from veduta import Edit, Library
from veduta.results import plain

SIDE = 224
VIEWS = [(0, 0, 0.7, 0.75), (0.25, 0.2, 0.9, 1), (0.1, 0.3, 0.6, 0.9), (0.05, 0.1, 0.8, 0.95)]
CATALOGUE = """\
file,title,date,creator,rights,building,private,shelf
pagoda-0.jpg,Tower above the lake,1923,Parks Office,CC0,Pagoda,,Box 4
pagoda-1.jpg,Roofs in winter,ca. 1900,Parks Office,CC0,Pagoda,,Box 4
pagoda-2.jpg,The upper storeys,1950s,,CC0,Pagoda,,
cafe-0.jpg,A cup on the table,2011-05-03,,CC0,Coffee House,,
cafe-1.jpg,Saucer and spoon,,,CC0,Coffee House,,
cafe-2.jpg,Espresso,,,CC0,Old Cafe,,
pad-0.jpg,Rocket at dusk,2015-02-11,,CC0,Launch Pad,,
pad-1.jpg,Lightning towers,,,CC0,Launch Pad,,
pad-2.jpg,Sealed view,,,,Launch Pad,yes,
late.jpg,A row that waits for its file,1931,,CC0,,,
"""
GRAPH = """\
subject,relation,object
Pagoda,architect,Lei family
Pagoda,part of,Old Town
Coffee House,architect,Lei family
Coffee House,part of,Old Town
Old Town,founded,1750
Launch Pad,opened,1965
"""


def write_inputs(root):
    """Three landmarks with three catalogued views each, a fourth with no row, and a fifth to ask about."""
    landmarks = {"pagoda": load_sample_image("china.jpg"), "cafe": data.coffee(), "pad": data.rocket()}
    pictures = {"late.jpg": Image.fromarray(data.camera()), "photos/cat.jpg": Image.fromarray(data.chelsea())}
    for name, pixels in landmarks.items():
        image = pictures[f"asked/{name}.jpg"] = Image.fromarray(pixels)
        for number, box in enumerate(VIEWS):
            view = image.crop([share * size for share, size in zip(box, image.size * 2, strict=True)])
            pictures[f"photos/{name}-{number}.jpg"] = ImageOps.grayscale(view) if number == 1 else view
    for name, image in pictures.items():
        (root / name).parent.mkdir(exist_ok=True)
        ImageOps.contain(image, (SIDE, SIDE)).save(root / name, quality=80)
        os.utime(root / name, (10**9, 10**9))  # whole seconds, which an archive keeps
    (root / "catalogue.csv").write_text(CATALOGUE)
    (root / "graph.csv").write_text(GRAPH)


def fill(library, root):
    library.add(
        root / "photos", metadata=root / "catalogue.csv", entity_column="building", graph=root / "graph.csv"
    )
    library.edit("pagoda-0.jpg", Edit(title="The tower, retitled", add_keywords=["lakes"]))
    library.edit("cat.jpg", Edit(private=True, position=(39.9997, 116.2755)))
    library.edit("cafe-3.jpg", Edit(unlink=["Launch Pad"]))
    library.merge_entities("Old Cafe", "Coffee House")
    library.rename_entity("Launch Pad", "Pad Forty")
    library.add_style("Warm", sorted(root.glob("photos/cafe-[02].jpg")), "warm, bright")
    library.like("Warm", root / "photos/cat.jpg")
    assert library.learn().kept
    assert any(library.tune("Warm", minutes=0.1, seed=seed).kept for seed in range(5))
    library.restore(root / "photos/pagoda-1.jpg", root / "restored")
    library.generate(pictures=root / "photos/pagoda-0.jpg", style="Warm", out=root / "generated")
    library.draft_exhibition("Pagoda")


def answers(library, root):
    return {
        "photos": library.photos(),
        "entities": library.entities(),
        "history": library.history(),
        "styles": library.styles(),
        "suggestions": library.suggestions(),
        "related": library.related("Pagoda"),
        "identified": library.identify(root / "asked").results,
        "derivatives": {name: library.derivatives(name) for name in ("pagoda-0.jpg", "pagoda-1.jpg")},
    }


def main(archive):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        write_inputs(root)
        with Library(root / "library") as library:
            fill(library, root)
            said = json.dumps(plain(answers(library, root)), indent=1)
        (root / "answers.json").write_text(said.replace(str(root), PLACEHOLDER))
        # To keep it small: the cache, the plot of the tuning, and restore's report and journal.
        shutil.rmtree(root / "library/cache")
        for file in [*root.glob("library/models/adapters/*.png"), *root.glob("restored/**/*")]:
            if file.is_file() and not file.match("restored/pagoda-1*"):
                file.unlink()
        pack(root, archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
