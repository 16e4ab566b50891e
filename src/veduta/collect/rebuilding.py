"""Making again what can be derived: thumbnails, embeddings, searchable text and the index."""

from pathlib import Path

from PIL import Image

from veduta.collect.storing import save_thumbnail
from veduta.heritage.model.encoding import read_small, thumbnail_bytes
from veduta.heritage.search.nearest import is_large
from veduta.pictures import PictureError
from veduta.pretrained.encoders import BATCH, embed_pictures, extract_features
from veduta.pretrained.names import DINO_MODEL
from veduta.progress import Progress, track
from veduta.store.database import Store
from veduta.store.descriptions import refresh
from veduta.store.embeddings import embedding_size, ids_without_embedding, save_embeddings
from veduta.workers import in_batches


def embed_missing(store: Store, model: str, progress: Progress) -> int:
    """From the thumbnails, so that offline photos are done too. Returns how many were embedded."""
    ids = [each for each in ids_without_embedding(store, model) if store.thumbnail(each).is_file()]
    for batch in track(in_batches(ids, BATCH), "Embedding", progress):
        images = [Image.open(store.thumbnail(each)) for each in batch]
        vectors = (
            extract_features(images).class_token if model == DINO_MODEL else embed_pictures(images, model)
        )
        save_embeddings(store, model, batch, vectors)
    return len(ids)


def repair_thumbnail(store: Store, photo_id: str, original: Path) -> bool:
    """Make the thumbnail again if it is missing or broken, and tell whether it was."""
    try:
        read_small(store.thumbnail(photo_id))
    except PictureError:
        save_thumbnail(store, photo_id, thumbnail_bytes(read_small(original).image))
        return True
    return False


def rebuild_text(store: Store, photo_ids: list[str], progress: Progress) -> None:
    for batch in track(in_batches(photo_ids, 1000), "Indexing text", progress):
        refresh(store, batch)


def update_index(store: Store) -> None:
    """Do now what the next search would otherwise have to wait for."""
    if (size := embedding_size(store, store.model)) and is_large(store):
        from veduta.heritage.search.index import current_index

        current_index(store, size)
