import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from skimage.color import rgb2lab

from veduta.vision import colour as C


def pixels(seed, count=200):
    return torch.rand(1, 3, count, generator=torch.Generator().manual_seed(seed))


def test_lab_agrees_with_scikit_image_and_comes_back():
    rgb = pixels(0) ** 2
    lab = C.rgb_to_lab(rgb)
    assert lab[0].T.numpy() == pytest.approx(rgb2lab(rgb[0].T.numpy()), abs=0.05)
    assert torch.allclose(C.lab_to_rgb(lab), rgb, atol=1e-3)


def test_black_and_white_have_finite_gradients():
    rgb = torch.tensor([0.0, 1.0]).expand(1, 3, 2).clone().requires_grad_()
    C.look_of(C.rgb_to_lab(C.lab_to_rgb(C.rgb_to_lab(rgb)))).sum().backward()
    assert rgb.grad.isfinite().all()


def test_the_look_of_a_ramp_with_warm_highlights():
    lightness = torch.linspace(0, 100, 999)
    lab = torch.stack([lightness, torch.zeros(999), 20.0 * (lightness > 50)])[None]
    look = C.look_of(lab)[0]
    assert look.shape == (44,)
    assert (50 * (look[:7] + 1)).tolist() == pytest.approx([2, 10, 25, 50, 75, 90, 98], abs=0.2)
    assert (25 * look[[36, 38, 41, 43]]).tolist() == pytest.approx([0, 0, 20, 20], abs=0.7)
    assert torch.equal(C.look_of(lab.requires_grad_())[0].detach(), look)


def test_a_map_of_zeros_changes_nothing():
    assert torch.allclose(C.apply_map(pixels(1), torch.zeros(1, C.MAP_SIZE)), pixels(1), atol=1e-5)


def test_one_hue_moves_alone():
    maps = torch.zeros(1, C.MAP_SIZE)
    maps[0, 6] = 0.5  # red added to greens
    rgb = torch.tensor([[0.2, 0.6, 0.2], [0.2, 0.2, 0.6], [0.5, 0.5, 0.5]]).T[None]
    expected = [[0.4, 0.6, 0.2], [0.2, 0.2, 0.6], [0.5, 0.5, 0.5]]
    assert C.apply_map(rgb, maps)[0].T.numpy() == pytest.approx(np.array(expected), abs=1e-5)


def test_split_toning_tints_the_two_ends_apart_and_keeps_luma():
    maps = torch.zeros(1, C.MAP_SIZE)
    maps[0, C.TONING] = torch.tensor([0, 0, 0.1, 0.1, 0.1, 0.1, 0, 0])
    grey = torch.tensor([0.2, 0.8]).expand(1, 3, 2)
    toned = C.apply_map(grey, maps)
    assert toned[0, 2, 0] > toned[0, 0, 0] + 0.05 and toned[0, 0, 1] > toned[0, 2, 1] + 0.05
    assert C.luma(toned).flatten().tolist() == pytest.approx([0.2, 0.8], abs=1e-5)


@given(st.lists(st.floats(-0.5, 0.5), min_size=18, max_size=18))
def test_no_curve_reverses_an_edge(points):
    maps = torch.zeros(1, C.MAP_SIZE)
    maps[0, C.CURVES] = torch.tensor(points)
    assert C.apply_map(torch.linspace(0, 1, 64).expand(1, 3, 64), maps).diff().min() > -1e-4
