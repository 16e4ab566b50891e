"""How soon the studio's first screen of pictures shows, in Chromium, with 100,000 photos in the library."""

import hashlib
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from statistics import median

from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image

from benchmarks.harness import VEDUTA
from veduta import Library
from veduta.pictures import checksum
from veduta.store.entities import EntityDraft, save_entities

PHOTOS, ENTITIES, RUNS = 100_000, 500, 5
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Milliseconds from the start of navigation until every picture in the window is decoded and painted.
FIRST_SCREEN = """async () => {
  const shown = [...document.images].filter((image) => image.getBoundingClientRect().top < innerHeight);
  await Promise.all(shown.map((image) => image.decode()));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return [performance.now(), shown.length];
}"""


def fill(library: Library, count: int, with_files: int) -> None:
    """Dated, placed and linked records, written by SQL. The first `with_files` have a picture on disk."""
    store = library.store
    store.create()
    places = [
        EntityDraft(f"Building {n}", position=(51 + n / 5000, n % 23 / 500))
        for n in range(count * ENTITIES // PHOTOS)
    ]
    entities = save_entities(store, "places.csv", places).ids
    ids = [hashlib.sha256(str(number).encode()).hexdigest()[:16] for number in range(count)]
    with store.transaction() as db:
        db.executemany(
            "INSERT INTO photos (id, checksum, path, width, height, title, date_text, earliest, latest) "
            "VALUES (?1, ?1, ?2, 512, 342, 'View ' || ?1, ?3, ?3 || '-01-01', ?3 || '-12-31')",
            [(each, str(store.thumbnail(each)), str(1870 + number % 150)) for number, each in enumerate(ids)],
        )
        db.executemany(
            "INSERT INTO links (photo_id, entity_id, source) VALUES (?, ?, 'catalogue')",
            [(each, entities[number % len(entities)]) for number, each in enumerate(ids)],
        )
    picture = Image.fromarray(load_sample_image("china.jpg")).resize((512, 342))
    with store.transaction() as db:
        for each in ids[:with_files]:
            (file := store.thumbnail(each)).parent.mkdir(parents=True, exist_ok=True)
            picture.save(file, quality=88, comment=each)
            db.execute("UPDATE photos SET checksum = ? WHERE id = ?", (checksum(file), each))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with Library(Path(folder)) as library:
            fill(library, PHOTOS, with_files=200)
        command = [*VEDUTA, "--library", folder, "serve", "--port", "0", "--no-map-tiles"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                measure(server.stdout.readline().split()[-1])
            finally:
                server.send_signal(signal.SIGINT)


def measure(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        times = []
        for _ in range(RUNS):
            page = browser.new_page(viewport={"width": 1440, "height": 900})  # with an empty cache
            page.goto(address, wait_until="domcontentloaded")
            milliseconds, pictures = page.evaluate(FIRST_SCREEN)
            times.append(milliseconds / 1000)
            page.close()
        browser.close()
    print(f"First screen, {pictures} pictures: {times[0]:.2f} s at first, median {median(times):.2f} s")
    for path in (
        "browse",
        "browse?offset=99000",
        "browse?period=1920s",
        "timeline",
        "map",
        "entities",
        "entities/1",
    ):
        start = time.perf_counter()
        urllib.request.urlopen(address + path).read()
        print(f"/{path}: answered in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
