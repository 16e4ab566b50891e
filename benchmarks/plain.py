"""The yardstick: the same models in float32, used as transformers' documentation shows.

python -m benchmarks.plain add PHOTOS VECTORS.npz, then python -m benchmarks.plain search TEXT VECTORS.npz
"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer, logging

MEANING, STRUCTURE = "google/siglip2-base-patch16-224", "facebook/dinov2-small"


def add(photos: str, out: str) -> None:
    files = sorted(Path(photos).glob("*.jpg"))
    siglip, dino = AutoModel.from_pretrained(MEANING), AutoModel.from_pretrained(STRUCTURE)
    for_siglip, for_dino = map(AutoImageProcessor.from_pretrained, (MEANING, STRUCTURE))
    meaning, structure = [], []
    for start in range(0, len(files), 16):
        images = [Image.open(file).convert("RGB") for file in files[start : start + 16]]
        meaning.append(siglip.vision_model(**for_siglip(images, return_tensors="pt")).pooler_output)
        structure.append(dino(**for_dino(images, return_tensors="pt")).pooler_output)
    np.savez(out, meaning=torch.nn.functional.normalize(torch.cat(meaning)), structure=torch.cat(structure))


def hear(texts: list[str]) -> np.ndarray:
    tokens = AutoTokenizer.from_pretrained(MEANING)(
        texts, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
    )
    return AutoModel.from_pretrained(MEANING).text_model(tokens["input_ids"]).pooler_output.numpy()


def search(text: str, vectors: str) -> None:
    print(np.argsort(-np.load(vectors)["meaning"] @ hear([text])[0])[:20])


if __name__ == "__main__":
    logging.disable_progress_bar()
    with torch.inference_mode():
        {"add": add, "search": search}[sys.argv[1]](*sys.argv[2:])
