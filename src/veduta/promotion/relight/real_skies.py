"""The skies of real photos in a light: the shipped ones, and the library's own."""

import torch
from PIL import Image
from torch import Tensor

from veduta.heritage.model.features import photo_features
from veduta.pretrained.names import SIGLIP_MODEL
from veduta.promotion.relight.field import SIDE, region, resized
from veduta.promotion.relight.lights import Light, light_table, measured
from veduta.promotion.relight.scene import find_regions
from veduta.promotion.relight.sky_gradient import measure_sky
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.vision.colour import rgb_to_lab, to_tensor

CONSIDERED = 5000  # the first photos added, so that a huge library costs no more than a large one
TAKEN = 6
CLEARLY = 0.03  # how much better than the average light's the text must fit a photo
LEAST_SKY = 0.2


def real_skies(store: Store, light: Light) -> Tensor:
    """(N, 9): the three stops of each sky."""
    shipped = measured(light, "skies")
    if not store.exists or store.model != SIGLIP_MODEL:
        return shipped
    rows = store.db.execute(
        "SELECT id FROM photos WHERE NOT (monochrome OR generated OR private) ORDER BY number LIMIT ?",
        (CONSIDERED,),
    )
    ids, vectors = load_embeddings(store, store.model, [row[0] for row in rows])
    if not ids:
        return shipped
    fit = torch.from_numpy(vectors) @ (measured(light, "texts") - light_table()["texts"].mean(0))
    best = [ids[index] for index in fit.argsort(descending=True)[:TAKEN] if fit[index] > CLEARLY]
    if not (best := [each for each in best if store.thumbnail(each).is_file()]):
        return shipped
    regions = resized(find_regions(torch.from_numpy(photo_features(store, best).patches)), SIDE)
    stops, _ = measure_sky(
        rgb_to_lab(to_tensor([Image.open(store.thumbnail(each)) for each in best], SIDE)), regions
    )
    return torch.cat([shipped, stops[region(regions, "sky").mean((1, 2, 3)) > LEAST_SKY]])
