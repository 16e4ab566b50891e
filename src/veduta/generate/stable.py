"""Generating on a Stable Diffusion checkpoint, through the same adapter as the built-in backbone."""

from dataclasses import replace
from typing import Any

import torch
from PIL import Image

from veduta.catalogue.store import Store
from veduta.diffusion.conditions import Conditions
from veduta.errors import VedutaError
from veduta.generate.adapters import load_adapter, tuned_file
from veduta.generate.geography import with_anchor, with_taste
from veduta.generate.painter import Painting
from veduta.generate.scene import Scene
from veduta.pretrained.encoders import embed_texts
from veduta.pretrained.pipelines import from_image, load_pipeline
from veduta.taste.apply import apply_style
from veduta.taste.style import Style

STEPS = 30
REPAINTED = 0.45  # the share of the noise that an anchor is given at strength 1


def caption_of(words: str | None) -> str:
    return f"a photograph of {words or 'a place'}"


def native_side(pipeline: Any) -> int:
    return int(pipeline.unet.config.sample_size * pipeline.vae_scale_factor)


class StablePainter:
    """Like `Painter`. From noise, the anchor only lends its light, and its regions where there is no map."""

    def __init__(
        self,
        store: Store,
        backbone: str,
        words: str,
        style: Style | None,
        place: Conditions,
        from_noise: bool,
    ) -> None:
        pipeline = load_pipeline(backbone)
        self.pipeline = pipeline if from_noise else from_image(pipeline)
        self.caption, self.style, self.from_noise = caption_of(words), style, from_noise
        description = torch.from_numpy(embed_texts([self.caption]))
        self.known = replace(with_taste(place, style), description=description)
        tuned = tuned_file(store, style, backbone)
        self.adapter = load_adapter(pipeline.unet, tuned if tuned.is_file() else None)
        self.notes = ["This backbone invents detail: check the picture against the place."]
        if not tuned.is_file():
            self.notes.append(
                "The adapter is untuned for this backbone and style, so it does nothing: the backbone "
                "knows the place only from the words. Run `veduta tune` with this --backbone and --style."
            )

    def read(self, anchor: Image.Image) -> Scene:
        return Scene(anchor, fine=False)

    @torch.no_grad()
    def paint(self, scene: Scene, seed: int = 0, strength: float = 1.0, monochrome: bool = False) -> Painting:
        if strength == 0 and not self.from_noise:
            return Painting(scene.image, None, self.notes)
        start = {}
        if not self.from_noise:
            scale = native_side(self.pipeline) / (scene.image.width * scene.image.height) ** 0.5
            size = [8 * max(round(each * scale / 8), 1) for each in scene.image.size]
            start = {
                "image": scene.image.resize((size[0], size[1])),
                "strength": max(REPAINTED * strength, 1.01 / STEPS),
            }
        steering = self.adapter(with_anchor(self.known, scene.lab, scene.regions))
        output = self.pipeline(
            self.caption,
            num_inference_steps=STEPS,
            generator=torch.Generator().manual_seed(seed),
            cross_attention_kwargs={"steering": steering},
            **start,
        )
        if any(getattr(output, "nsfw_content_detected", None) or ()):
            raise VedutaError(
                "The backbone's safety checker withheld the picture. Try another --seed or --prompt."
            )
        image = output.images[0]
        if not self.from_noise:
            image = image.resize(scene.image.size, Image.Resampling.LANCZOS)
        if self.style:
            image = apply_style(image, self.style, strength, seed)
        return Painting(image, None, self.notes)
