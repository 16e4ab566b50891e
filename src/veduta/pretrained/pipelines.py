"""Stable Diffusion pipelines, by hub name or folder."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from veduta.errors import ModelError
from veduta.pretrained.device import best_device, has_fast_bfloat16

KINDS = ("StableDiffusionPipeline", "StableDiffusionXLPipeline")  # the first is SD 1.5 and SD 2


@lru_cache(maxsize=1)
def load_pipeline(name: str) -> Any:
    """A frozen text-to-image pipeline. Its safety checker, if it has one, stays on."""
    import diffusers
    import transformers

    if Path(name).exists() and not (Path(name) / "model_index.json").is_file():
        raise ModelError(
            f"{name} is not a diffusers checkpoint: that is a folder that holds model_index.json."
        )
    for library in (diffusers.utils, transformers):
        library.logging.set_verbosity_error()
    device = best_device()
    # Never float16, in which these VAEs give black pictures.
    dtype = torch.bfloat16 if device.type == "cuda" and has_fast_bfloat16() else torch.float32
    try:
        pipeline = diffusers.AutoPipelineForText2Image.from_pretrained(
            name, use_safetensors=True, dtype=dtype
        )
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no base class.
        raise ModelError(
            f"The backbone {name} could not be loaded: check its name and your connection to huggingface.co, "
            f"or give the folder of a diffusers checkpoint with safetensors weights ({type(error).__name__})."
        ) from error
    if type(pipeline).__name__ not in KINDS:
        raise ModelError(f"{name} is a {type(pipeline).__name__}; a backbone must be SD 1.5, SD 2 or SDXL.")
    for part in pipeline.components.values():
        if isinstance(part, torch.nn.Module):
            part.eval().requires_grad_(False)
    pipeline.set_progress_bar_config(disable=True)
    return pipeline.to(device)


def from_image(pipeline: Any) -> Any:
    """The same networks, as an image-to-image pipeline."""
    import diffusers

    repainting = diffusers.AutoPipelineForImage2Image.from_pipe(pipeline)
    repainting.set_progress_bar_config(disable=True)
    return repainting


def native_side(pipeline: Any) -> int:
    return int(pipeline.unet.config.sample_size * pipeline.vae_scale_factor)
