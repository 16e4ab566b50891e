"""What is asked of `generate`, checked before any model is loaded."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from veduta.errors import VedutaError

RADIUS = 400.0  # metres
MOST_PICTURES = 100
LONGEST_PROMPT = 500
STRONGEST = 2.0


@dataclass(frozen=True)
class Request:
    style: str | None = None
    prompt: str | None = None
    period: str | None = None
    count: int = 1
    seed: int = 0
    strength: float = 1.0
    radius: float = RADIUS
    backbone: str | None = None
    certificate: Path | None = None
    sky: Path | None = None  # a corrected mask
    explain: bool = False
    own: tuple[str, ...] = ()  # the creators and rights holders whose photos are the user's to alter

    def __post_init__(self) -> None:
        check_range("count", self.count, 1, MOST_PICTURES)
        check_range("seed", self.seed, 0, 2**62)
        check_range("strength", self.strength, 0, STRONGEST)
        check_range("radius, in metres,", self.radius, 10, 50_000)
        if self.sky and self.backbone:
            raise VedutaError("A mask of the sky is for the built-in generator, not for --backbone.")
        if len(self.prompt or "") > LONGEST_PROMPT:
            raise VedutaError(f"A prompt may have {LONGEST_PROMPT} characters at most.")


@dataclass(frozen=True)
class Stroke:
    """One stroke of a brush on the sky's mask. Places and the radius are shares of the picture's width."""

    sky: bool  # False keeps what is there
    radius: float
    points: list[tuple[float, float]]
    selective: bool = False  # paints only what has the colour that the stroke starts on

    def __post_init__(self) -> None:
        check_range("brush's radius", self.radius, 0, 1)
        for place in chain(*self.points):
            check_range("place of a stroke", place, -100, 100)


def check_range(name: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise VedutaError(f"The {name} must be from {lowest} to {highest}, not {value}.")
