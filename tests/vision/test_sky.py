"""The cut round the sky, on drawn scenes whose true skyline is known."""

import itertools

import cv2
import numpy as np
import pytest

from veduta.vision.sky.matte import cut_sky
from veduta.vision.sky.mincut import LINK, cheapest_cut

BLUE, STONE = (0.5, 0.7, 0.95), (0.55, 0.45, 0.3)
ROWS, COLUMNS = np.mgrid[:480, :640]


def picture_of(*layers, sky=BLUE):
    picture = np.full((480, 640, 3), sky, np.float32)
    for share, colour in layers:
        picture += np.float32(share)[..., None] * (np.float32(colour) - picture)
    return cv2.GaussianBlur(picture, (0, 0), 0.5)


def alpha_of(picture, taken_for_ground):
    """The regions are as coarse as the real ones."""
    coarse = cv2.resize(np.float32(~taken_for_ground), (32, 32), interpolation=cv2.INTER_AREA)
    sky = cv2.resize(cv2.GaussianBlur(coarse, (0, 0), 0.6), (640, 480))
    return cut_sky(picture, sky, 0 * sky, 0 * sky).alpha


def wrong(alpha, ground):
    """How many pixels are on the wrong side, two or more from the true outline."""
    near = cv2.morphologyEx(np.uint8(ground), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    return int((((alpha > 0.5) == ground) & (near == 0)).sum())


def test_a_cloud_between_chimneys_is_sky_and_a_white_turret_is_not():
    roof = (ROWS >= 300) | (ROWS >= 270) & (np.abs(np.abs(COLUMNS - 200) - 22) < 5)
    turret = (ROWS >= 255) & (np.abs(COLUMNS - 480) < 14)
    cloud = cv2.GaussianBlur(np.float32(np.hypot(ROWS - 298, COLUMNS - 200) < 24), (0, 0), 2.5)
    picture = picture_of((cloud, (1, 1, 1)), (turret, (1, 1, 1)), (roof, STONE))

    assert wrong(alpha_of(picture, (ROWS >= 285) | turret), roof | turret) == 0


def test_a_ribbed_dome_of_the_skys_colour_keeps_its_outline():
    dome, roof = np.hypot(ROWS - 300, COLUMNS - 320) < 100, ROWS >= 300
    bearing = (COLUMNS - 320) / np.sqrt((100**2 - (ROWS - 300.0) ** 2).clip(1))
    ribs = dome & (np.cos(40 * np.arcsin(bearing.clip(-1, 1))) > 0.7)
    layers = (dome, (0.81, 0.82, 0.85)), (ribs, (0.7, 0.71, 0.74)), (roof, STONE)

    alpha = alpha_of(picture_of(*layers, sky=(0.84, 0.85, 0.89)), dome | roof)

    assert wrong(alpha, dome | roof) < 0.01 * (dome & ~roof).sum()


def test_a_dark_archway_that_the_regions_take_for_sky_stays():
    ground = (np.hypot(ROWS - 300, COLUMNS - 320) > 240) | (ROWS >= 380)
    picture = picture_of((ground, (0.06, 0.06, 0.05)), (ROWS >= 380, STONE))

    assert wrong(alpha_of(picture, ROWS >= 380), ground) == 0


def test_sky_is_found_through_an_arch():
    opening = np.hypot(ROWS - 250, COLUMNS - 320) < 22
    wall = ROWS >= 205

    assert wrong(alpha_of(picture_of((wall & ~opening, STONE)), wall), wall & ~opening) == 0


@pytest.mark.parametrize("seed", range(5))
def test_no_cut_is_cheaper(seed):
    random = np.random.default_rng(seed)
    rgb, leaning = random.uniform(0, 0.3, (3, 4, 3)), random.normal(0, 0.4, (3, 4))
    leaning[0, 0], leaning[2, 3] = np.inf, -np.inf
    places = list(np.ndindex(3, 4))

    def cost(inside):
        total = np.abs(leaning[inside != (leaning > 0)]).sum()
        for one, other in itertools.combinations(places, 2):
            if inside[one] != inside[other] and (length := np.hypot(*np.subtract(one, other))) < 1.5:
                step = np.linalg.norm(rgb[one] - rgb[other]) / length
                total += LINK / length / (1 + (step / 0.1) ** 2)
        return total

    every = (np.reshape([True, *rest, False], (3, 4)) for rest in itertools.product([False, True], repeat=10))

    assert cost(cheapest_cut(rgb, leaning, 0.1)) == pytest.approx(min(map(cost, every)), abs=0.02)
