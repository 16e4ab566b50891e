"""A small place: three landmarks, each taught with three views cut from one real photograph."""

import shutil

import pytest
from PIL import Image, ImageOps

from veduta import Edit, Library
from veduta.store.derivatives import record_derivative
from veduta.store.entities import EntityDraft, FactDraft, save_entities

LANDMARKS = {"a": "Pagoda", "d": "Coffee House", "e": "Launch Pad"}
VIEWS = [(0, 0, 0.7, 0.75), (0.25, 0.2, 0.9, 1), (0.1, 0.3, 0.6, 0.9), (0.05, 0.1, 0.8, 0.95)]


@pytest.fixture(scope="session")
def views(tmp_path_factory, photos):
    """`taught/` and `asked/`, with files such as a1.jpg; the second also has a cat and a flower."""
    folder = tmp_path_factory.mktemp("views")
    for side in ("taught", "asked"):
        (folder / side).mkdir()
    for name in LANDMARKS:
        image = Image.open(photos / f"{name}.jpg")
        for number, box in enumerate(VIEWS):
            view = image.crop([share * size for share, size in zip(box, image.size * 2, strict=True)])
            view = ImageOps.grayscale(view) if number == 1 else view
            view.save(folder / ("asked" if number == 3 else "taught") / f"{name}{number}.jpg")
    for name in "bc":
        shutil.copy(photos / f"{name}.jpg", folder / "asked")
    return folder


@pytest.fixture(scope="session")
def _taught(tmp_path_factory, views):
    with Library(tmp_path_factory.mktemp("taught") / "library") as library:
        library.add([views / "taught", views / "asked/a3.jpg", views / "asked/c.jpg"])
        firm = [FactDraft("architect", "Proudfoot & Bird")]
        drafts = [
            EntityDraft("Pagoda", facts=firm),
            EntityDraft("Coffee House", facts=[*firm, FactDraft("part of", "Old Town", "town")]),
            EntityDraft("Launch Pad", facts=[FactDraft("part of", "Cape", "cape")]),
            EntityDraft("Old Town", key="town"),
            EntityDraft("Cape", key="cape"),
        ]
        save_entities(library.store, "facts.csv", drafts)
        for name, entity in LANDMARKS.items():
            library.edit(
                sorted(views.glob(f"taught/{name}*")), Edit(link=[entity], title=f"View of the {entity}")
            )
            source = library.photo(views / f"taught/{name}0.jpg").id
            made = views / ("asked/d3.jpg" if name == "d" else f"since-deleted-{name}.jpg")
            record_derivative(library.store, source, made, "restored", {})
        library.identify(views / "asked/a3.jpg")  # so that every copy has the second looks cached
    return library.folder


@pytest.fixture(scope="session")
def first_learning(tmp_path_factory, _taught):
    """The folder of the place after one `learn`, and the report."""
    with Library(shutil.copytree(_taught, tmp_path_factory.mktemp("learned") / "library")) as library:
        return library.folder, library.learn()


@pytest.fixture
def taught(tmp_path, _taught):
    with Library(shutil.copytree(_taught, tmp_path / "library")) as library:
        yield library


@pytest.fixture
def learned(tmp_path, first_learning):
    with Library(shutil.copytree(first_learning[0], tmp_path / "library")) as library:
        yield library
