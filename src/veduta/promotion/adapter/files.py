"""Which adapter steers a backbone: the one tuned in this library for the style, else the shipped one."""

import hashlib
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from veduta.errors import VedutaError
from veduta.promotion.adapter.network import Adapter
from veduta.promotion.taste.style import Style
from veduta.store.styles import style_key


def tuned_file(models: Path, style: Style | None, backbone: str | None) -> Path:
    """A style that is learned afresh from other photos or words has another file, and starts untuned."""
    where = str(Path(backbone).resolve()) if backbone and Path(backbone).is_dir() else backbone
    digest = hashlib.sha256(repr((where, style and style_key(style.name))).encode())
    for array in vars(style.descriptors).values() if style else ():
        digest.update(b"" if array is None else array.tobytes())
    return models / "adapters" / f"{digest.hexdigest()[:16]}.safetensors"


def load_adapter(unet: Any, file: Path | None) -> Adapter:
    """With no file, a fresh adapter, which changes nothing."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        adapter = Adapter(unet)
    if file:
        try:
            adapter.load_state_dict(load_file(file))
        except (SafetensorError, RuntimeError) as error:
            raise VedutaError(
                f"The adapter {file} is damaged, or is for another backbone. Delete it and tune again."
            ) from error
    return adapter.eval().to(unet.device)
