"""The yardstick: the same models in float32, used as transformers' documentation shows.

python -m benchmarks.plain add PHOTOS VECTORS.npz, then python -m benchmarks.plain search TEXT VECTORS.npz
"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer, logging

SIGLIP, DINO = "google/siglip2-base-patch16-224", "facebook/dinov2-small"


def add(photos: str, out: str) -> None:
    files = sorted(Path(photos).glob("*.jpg"))
    siglip, dino = AutoModel.from_pretrained(SIGLIP), AutoModel.from_pretrained(DINO)
    for_siglip, for_dino = map(AutoImageProcessor.from_pretrained, (SIGLIP, DINO))
    embeddings, descriptors = [], []
    for start in range(0, len(files), 16):
        images = [Image.open(file).convert("RGB") for file in files[start : start + 16]]
        embeddings.append(siglip.vision_model(**for_siglip(images, return_tensors="pt")).pooler_output)
        descriptors.append(dino(**for_dino(images, return_tensors="pt")).pooler_output)
    np.savez(
        out,
        embeddings=torch.nn.functional.normalize(torch.cat(embeddings)),
        descriptors=torch.cat(descriptors),
    )


def hear(texts: list[str]) -> np.ndarray:
    tokens = AutoTokenizer.from_pretrained(SIGLIP)(
        texts, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
    )
    return AutoModel.from_pretrained(SIGLIP).text_model(tokens["input_ids"]).pooler_output.numpy()


def search(text: str, vectors: str) -> None:
    print(np.argsort(-np.load(vectors)["embeddings"] @ hear([text])[0])[:20])


if __name__ == "__main__":
    logging.disable_progress_bar()
    with torch.inference_mode():
        {"add": add, "search": search}[sys.argv[1]](*sys.argv[2:])
