"""The table of lights that the built-in backbone can paint."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from veduta.weights import shipped


@dataclass(frozen=True)
class Light:
    """One row of lights.toml, which explains the fields."""

    name: str
    names: str
    cues: str
    words: list[str]
    skies: list[list[float]]
    ground: list[float]
    cover: float = 0
    sun: float = 0
    glow: float = 0
    fog: float = 0
    lamps: float = 0


LIGHTS = {
    name: Light(name, **row)
    for name, row in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


@cache
def light_table() -> dict[str, Tensor]:
    """What was measured for the lights: see weights/anchored.md."""
    return {name: rows.float() for name, rows in load_file(shipped("lights")).items()}


def measured(light: Light, part: str) -> Tensor:
    """One light's row of the table: its `texts` embedding, or the `skies` of real photos in it."""
    return light_table()[part][list(LIGHTS).index(light.name)]
