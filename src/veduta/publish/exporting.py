"""The four exports."""

import logging
from dataclasses import dataclass
from pathlib import Path

from veduta.errors import VedutaError
from veduta.progress import Progress
from veduta.publish.iiif import base_address, write_iiif
from veduta.publish.options import Disclosure, Site
from veduta.publish.output import file_path, output_folder, replace_own_file
from veduta.publish.site import write_site
from veduta.publish.spreadsheet import catalogue_csv
from veduta.publish.view import View
from veduta.readers.names import name_key
from veduta.results import Failure
from veduta.store.database import Store
from veduta.store.entities.records import all_relations

log = logging.getLogger(__name__)

PREVIEW_ADDRESS = "http://localhost:8000"  # where `python -m http.server` serves a folder


@dataclass(frozen=True)
class Exported:
    path: Path  # the file, or the one to open first
    photos: int
    private_photos: int  # left out
    withheld_columns: list[str]  # left out: catalogue columns with no role, and the facts that came from such
    failed: list[Failure]


def export_site(store: Store, out: Path, disclosure: Disclosure, site: Site, progress: Progress) -> Exported:
    view = _public_view(store, disclosure)
    with output_folder(store, out, "site") as output:
        photos, failed = write_site(view, output, site, progress)
    return _exported(view, disclosure, output.folder / "index.html", photos, failed)


def export_iiif(
    store: Store, out: Path, disclosure: Disclosure, title: str, base_url: str | None, progress: Progress
) -> Exported:
    view, base = _public_view(store, disclosure), base_address(base_url or PREVIEW_ADDRESS)
    with output_folder(store, out, "iiif") as output:
        photos, failed = write_iiif(view, output, base, title, progress)
    if not base_url:
        log.warning("The manifests point to %s. Give the address they will have with --base-url.", base)
    return _exported(view, disclosure, output.folder / "collection.json", photos, failed)


def export_csv(store: Store, out: Path, disclosure: Disclosure) -> Exported:
    view, path = _public_view(store, disclosure), file_path(out, "catalogue.csv")
    content, photos = catalogue_csv(view)
    replace_own_file(store, path, content)
    return _exported(view, disclosure, path, photos, [])


def export_graph(store: Store, out: Path) -> Exported:
    from veduta.publish.rdf import export_rdf

    view, path = View(store, Disclosure()), export_rdf(store, out)
    exported = _exported(view, Disclosure(), path, view.visible.counts()[0], [])
    if view.entities and view.withheld:
        log.warning("The graph has every fact, and so these too: %s.", ", ".join(sorted(view.withheld)))
    return exported


def _public_view(store: Store, disclosure: Disclosure) -> View:
    view = View(store, disclosure)
    if not view.visible.counts()[0]:
        raise VedutaError("There is nothing to export: the library has no photo that is not private.")
    known = sorted({*view.visible.extra_columns(), *all_relations(store)})
    for column in disclosure.columns:
        if name_key(column) not in map(name_key, known):
            raise VedutaError(
                f"The library has no column {column!r}. It has: {', '.join(known)[:500] or 'none'}."
            )
    return view


def _exported(view: View, disclosure: Disclosure, path: Path, photos: int, failed: list[Failure]) -> Exported:
    _, private = view.visible.counts()
    withheld = {
        name_key(each): each
        for each in (*view.withheld, *view.visible.extra_columns())
        if not disclosure.names(each)
    }
    return Exported(path, photos, private, sorted(withheld.values(), key=str.casefold), failed)
