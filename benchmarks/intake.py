"""`add` at its extremes: a 200-megapixel TIFF, and 10,000 files that it has seen before."""

import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.harness import VEDUTA, timed
from benchmarks.large_scans import write_scan
from veduta import Library
from veduta.store.files import FileState, record_file

FILES = 10_000


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Library(Path(name, "library")) as library:
        scratch = Path(name).resolve()
        Image.new("RGB", (8, 8)).save(scratch / "first.png")
        library.add(scratch / "first.png")
        add = (*VEDUTA, "--library", library.folder, "add")

        write_scan(scratch / "scan.tif", bits=16, compressed=True)
        print(
            "200 megapixels, 16 bits, LZW: {:.1f} s in {:.2f} GB".format(*timed(*add, scratch / "scan.tif"))
        )

        # Filed directly: embedding them would take a quarter of an hour, and is not what is timed.
        (scratch / "many").mkdir()
        with library.store.transaction() as db:
            for number in map(str, range(FILES)):
                file = scratch / "many" / f"{number}.jpg"
                size = file.write_text(number)
                db.execute(
                    "INSERT INTO photos (id, checksum, path, width, height) VALUES (?1, ?1, ?2, 1, 1)",
                    (number, str(file)),
                )
                record_file(library.store, number, FileState(file, size, file.stat().st_mtime_ns, number))
        print("10,000 unchanged files: {:.1f} s in {:.2f} GB".format(*timed(*add, scratch / "many")))


if __name__ == "__main__":
    main()
