import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from veduta.pretrained.eager import EagerTower
from veduta.pretrained.encoders import embed_pictures, embed_texts, extract_features, squares
from veduta.pretrained.hub import model_folder
from veduta.pretrained.names import DINO_MODEL, SIGLIP_MODEL


def cosines(a, b):
    return torch.cosine_similarity(torch.as_tensor(a), torch.as_tensor(b), dim=-1)


@torch.no_grad()
def test_embeddings_agree_with_plain_transformers(photos):
    images = [Image.open(photos / name) for name in ("a.jpg", "c.jpg")]
    texts = ["A domed library", "Eine Brücke über den Fluß, 1912", "图书馆", "very " * 90]
    folder = model_folder(SIGLIP_MODEL)
    inputs = transformers.AutoProcessor.from_pretrained(folder)(
        images=images,
        text=[text.lower() for text in texts],
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    )
    plain = transformers.AutoModel.from_pretrained(folder)(inputs["input_ids"], inputs["pixel_values"])

    assert cosines(embed_pictures(images), plain.image_embeds).min() > 0.995
    assert cosines(embed_texts(texts), plain.text_embeds).min() > 0.995


@torch.no_grad()
def test_both_engines_extract_features_as_plain_transformers_does(photos):
    images = [Image.open(photos / "a.jpg")]
    pixels = squares(images, "BICUBIC")
    mean, deviation = np.float32([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    network = transformers.AutoModel.from_pretrained(model_folder(DINO_MODEL), attn_implementation="eager")
    plain = network(torch.from_numpy((pixels - mean) / deviation), output_attentions=True)

    for summary, patches, _, attention in (
        vars(extract_features(images)).values(),
        EagerTower("dino_tower", DINO_MODEL)(pixels),
    ):
        assert cosines(summary, plain.pooler_output) > 0.99
        assert cosines(patches, plain.last_hidden_state[:, 1:]).mean() > 0.99
        assert cosines(attention, plain.attentions[-1][:, :, 0, 1:].mean(1)) > 0.98


@pytest.mark.parametrize("cached", [True, False])
def test_without_a_network_cached_models_work_and_others_get_one_sentence(library, tmp_path, cached):
    library.search("a cat")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    if not cached:
        offline |= {name: str(tmp_path / "empty") for name in ("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE")}

    run = subprocess.run(
        [sys.executable, "-m", "veduta.cli", "search", "a cat"], env=offline, capture_output=True, text=True
    )

    if cached:
        assert run.returncode == 0 and "c.jpg" in run.stdout
    else:
        assert run.returncode == 2
        assert len(run.stderr.splitlines()) == 1 and "HF_HOME" in run.stderr
