"""How true a restoration is to its original, and how far to back off when it is not true enough."""

from dataclasses import dataclass

import torch
from PIL import Image

from veduta.heritage.model.culture import culture_features
from veduta.heritage.model.saved import Arrays
from veduta.heritage.recognise.recogniser import Recogniser
from veduta.heritage.restore.preservation import preservation_distance
from veduta.pretrained.names import SIGLIP_MODEL

# Good repairs of very heavy damage score 0.75 and up; nineteen in twenty unrelated photos score under 0.68.
LEAST_FIDELITY = 0.7
# Shares of the strength that was asked for. The last is the original itself, which is always true.
RETREAT = (1.0, 0.5, 0.25, 0.0)


@dataclass(frozen=True)
class Verdict:
    strength: float
    fidelity: float
    fallback: str | None


@dataclass(frozen=True)
class FidelityCheck:
    """What a library knows that bears on fidelity. By default, the frozen encoders and no entity."""

    encoder: str = SIGLIP_MODEL
    model: Arrays | None = None
    recogniser: Recogniser | None = None

    def fidelity(self, original: Image.Image, restored: Image.Image) -> float:
        """1 − H14 / 2: 1 when the culture encoder sees no difference, 0 when it sees nothing in common."""
        before, after = torch.from_numpy(culture_features([original, restored], self.encoder, self.model))
        return round(max(0.0, 1 - float(preservation_distance(after, before)) / 2), 4)

    def recognised(self, image: Image.Image) -> str | None:
        return self.recogniser.name_images([image], [None])[0].entity if self.recogniser else None

    def settle(self, original: Image.Image, restored: Image.Image, strength: float) -> Verdict:
        """The strongest blend of the two, up to `strength`, that is faithful and shows the same entity."""
        entity, fallback = self.recognised(original), None
        for share in RETREAT:
            blend = Image.blend(original, restored, strength * share)
            figure = self.fidelity(original, blend)
            if figure < LEAST_FIDELITY:
                fallback = fallback or f"its fidelity was {figure:.2f}, under {LEAST_FIDELITY}"
            elif entity and (now := self.recognised(blend)) != entity:
                fallback = fallback or f"it was recognised as {now or 'nothing known'} instead of {entity}"
            else:
                break
        return Verdict(strength * share, figure, fallback)
