"""What the adapter is told of an anchor, and what it can do to one that keeps its own light."""

import pytest
import torch

from veduta.promotion.adapter.conditions import Conditions
from veduta.promotion.adapter.inputs import with_anchor
from veduta.promotion.relight import field as L
from veduta.promotion.relight.ground import refine
from veduta.vision.regions import REGIONS

WHITE_GREY_BRICK = torch.tensor([[1, 1, 1], [0.5, 0.5, 0.5], [0.6, 0.4, 0.3]]).T.reshape(1, 3, 1, 3)


def refined(channel, value):
    field = torch.zeros(1, L.FIELD_SIZE, L.SIDE, L.SIDE)
    field[:, channel] = value
    return refine(WHITE_GREY_BRICK, field)[0, :, 0].T


def test_darkening_leaves_a_burnt_out_sky_white():
    white, grey, _ = refined(0, -1)

    assert white.tolist() == pytest.approx([1] * 3, abs=1e-3)
    assert grey.max() < 0.4


@pytest.mark.parametrize("veil", [-0.3, 0.3])
def test_a_veil_drains_colour_and_a_negative_one_deepens_it(veil):
    _, grey, brick = refined(L.VEIL, veil)

    assert grey.tolist() == pytest.approx([0.5] * 3, abs=1e-3)
    assert (brick[0] - brick[2] - 0.3) * -veil > 0.02


def test_colour_changes_alike_everywhere_and_exposure_need_not():
    grey, left = torch.full((1, 3, 8, 8), 0.5), torch.zeros(2, L.FIELD_SIZE, L.SIDE, L.SIDE)
    left[0, 0, :, :16], left[1, 1, :, :16] = 0.5, 0.5

    brighter, warmer = refine(grey.expand(2, -1, -1, -1), left)

    assert brighter[1, 0, 0] > brighter[1, 0, -1] + 0.05
    assert warmer[0].min() > 0.52 and warmer[0].std() < 1e-4


def test_the_sky_and_the_ground_are_told_apart():
    regions = torch.zeros(1, len(REGIONS), 4, 4)
    regions[:, 0, :2], regions[:, 1, 2:] = 1, 1
    plain = torch.tensor([50.0, 0, 0]).view(1, 3, 1, 1).repeat(1, 1, 4, 4)
    blue_sky = plain.clone()
    blue_sky[:, 2, :2] = -30

    before, after = (with_anchor(Conditions.nothing(), each, regions).seen[0] for each in (plain, blue_sky))

    assert after[2] < before[2] - 1
    assert torch.equal(after[6:], before[6:])
