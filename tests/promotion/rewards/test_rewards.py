import math

import pytest
import torch
from PIL import Image, ImageFilter, ImageOps

from veduta.promotion.rewards import Rewards, score_pictures, total_reward
from veduta.promotion.rewards.equations import geography_reward, preference_reward, realism_reward, scaled
from veduta.promotion.rewards.judges import segment
from veduta.promotion.taste.apply import apply_style
from veduta.promotion.taste.sliders import grade_of
from veduta.promotion.taste.style import Descriptors, Style, Texture
from veduta.vision.colour import to_tensor
from veduta.vision.prints import is_print


def style(**sliders):
    return Style("test", grade_of(sliders), Texture(), Descriptors())


@pytest.fixture(scope="module")
def pagoda(photos):
    return Image.open(photos / "a.jpg").convert("RGB")


def test_the_equations_by_hand():
    assert realism_reward(torch.tensor([0.0])) == pytest.approx(math.log(0.5))
    # Of 12 patches, class 0 has 6 against 9 and class 1 has 6 against 3; class 2 is in neither.
    first, second = (torch.eye(3)[[0] * count + [1] * (12 - count)][None] for count in (6, 9))
    assert geography_reward(first, second) == pytest.approx((6 / 9 + 3 / 6) / 2)
    assert preference_reward(torch.tensor([[3.0, 4.0]]), torch.tensor([[2.0, 0.0]])) == pytest.approx(0.6)
    assert scaled("realism", torch.tensor([math.log(0.1)])) == pytest.approx(0.5)
    one, zero = torch.ones(1), torch.zeros(1)
    assert total_reward({"realism": zero, "geography": zero, "preference": one}) == pytest.approx(0.4)
    assert total_reward({"realism": one, "geography": zero}) == pytest.approx(0.5)


def test_realism_falls_for_a_stained_and_banded_picture(pagoda):
    stains = Image.frombytes("RGB", (4, 4), bytes(range(0, 240, 5))[::-1][::2] + bytes([250, 0, 9] * 8))
    spoilt = ImageOps.posterize(Image.blend(pagoda, stains.resize(pagoda.size, Image.BICUBIC), 0.3), 3)
    real, fake = score_pictures([pagoda, spoilt], None, None)
    assert real.realism > 0.7 and fake.realism < real.realism - 0.2
    assert (real.geography, real.preference) == (None, None)


def test_an_old_print_is_not_marked_down_for_its_age_but_is_for_new_faults(pagoda):
    old = ImageOps.colorize(pagoda.convert("L").filter(ImageFilter.GaussianBlur(5)), "#4a4230", "#efe8cf")
    stains = Image.frombytes("RGB", (2, 2), bytes([250, 0, 9, 0, 250, 9, 0, 9, 250, 250, 0, 250]))
    spoilt = ImageOps.posterize(Image.blend(old, stains.resize(old.size, Image.BICUBIC), 0.3), 3)

    same, worse = score_pictures([old, spoilt], [old], None, is_print(old))

    assert score_pictures([old], None, None)[0].realism < 0.7
    assert same.realism > 0.85 and worse.realism < same.realism - 0.1
    # A modern anchor excuses nothing.
    assert score_pictures([old], [pagoda], None, is_print(pagoda))[0].realism < 0.7


def test_geography_follows_the_layout_and_not_the_colours(pagoda, photos):
    pictures = [pagoda, apply_style(pagoda, style(monochrome=1, exposure=-1)), ImageOps.mirror(pagoda)]
    same, grey, mirrored, cat = score_pictures([*pictures, Image.open(photos / "c.jpg")], [pagoda], None)
    assert same.geography == 1 and grey.geography > 0.8
    assert cat.geography < mirrored.geography < 0.6


def test_preference_rises_in_the_style_and_falls_in_its_opposite(pagoda):
    warm = style(warmth=1.5)
    pictures = [apply_style(pagoda, style(warmth=-1.5)), pagoda, apply_style(pagoda, warm)]
    cold, plain, liked = (each.preference for each in score_pictures(pictures, None, warm))
    assert cold < plain < liked and liked > 0.75
    assert score_pictures([pagoda], None, style())[0].preference is None


def test_every_reward_has_a_gradient_and_does_not_depend_on_the_batch(pagoda):
    anchor = to_tensor([pagoda], 64)
    pictures = torch.cat([anchor**1.4, anchor.flip(3)]).requires_grad_()
    rewards, layout = Rewards(style(warmth=1)), segment(anchor)
    alone = rewards.raw(pictures[:1].detach(), layout)
    for name, reward in rewards.raw(pictures, layout).items():
        (gradient,) = torch.autograd.grad(reward[0], pictures, retain_graph=True)
        assert gradient.isfinite().all() and gradient[0].any() and not gradient[1].any()
        assert reward[0].item() == pytest.approx(alone[name].item(), abs=1e-3)
