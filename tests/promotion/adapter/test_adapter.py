"""P1 to P5, P10 and H15, against answers worked out by hand or by diffusers."""

import math
from dataclasses import fields, replace

import pytest
import torch
from diffusers import DDIMScheduler, UNet2DConditionModel

from veduta.promotion.adapter.conditions import (
    EMBEDDING,
    SEEN,
    VISUAL,
    Conditions,
    GraphAttention,
    cross_gate,
    edge_weights,
)
from veduta.promotion.adapter.network import Adapter, adapt_features
from veduta.promotion.relight.schedule import Schedule, sample_ddim
from veduta.promotion.tuning.losses import EXPLORATION, advantages, geographic_loss, policy_loss


@pytest.fixture
def unet(checkpoint):
    return UNet2DConditionModel.from_pretrained(checkpoint("sd15"), subfolder="unet").requires_grad_(False)


def known(seed=0, nodes=3):
    torch.manual_seed(seed)
    vectors = [
        torch.nn.functional.normalize(torch.randn(1, *shape, EMBEDDING), dim=-1)
        for shape in ((), (nodes,), (), ())
    ]
    visual, positions, seen = torch.randn(1, VISUAL), torch.randn(1, nodes, 2), torch.randn(1, SEEN)
    return Conditions(visual, *vectors[:2], positions, *vectors[2:], seen)


def trained(unet):
    """An adapter whose zeros have all moved."""
    torch.manual_seed(0)
    adapter = Adapter(unet).eval()
    for each in adapter.parameters():
        if not each.any():
            torch.nn.init.normal_(each, std=0.1)
    return adapter


def predict(unet, adapter, conditions, time=900):
    torch.manual_seed(1)
    state, text = torch.randn(1, 4, 8, 12), torch.randn(1, 5, 16)  # not a square
    steering = {"steering": adapter(conditions)}
    return unet(state, torch.tensor([time]), text, cross_attention_kwargs=steering).sample


def test_each_side_gates_the_other():
    style, geo = torch.tensor([[0.0, math.log(3)]]), torch.tensor([[math.log(3), 0.0]])

    vector, gates = cross_gate(style, geo, torch.nn.Identity(), torch.nn.Identity())

    # σ(0) = 1/2 and σ(log 3) = 3/4, and each meets the other side's zero or log 3.
    assert vector[0].tolist() == pytest.approx([math.log(3) / 2] * 2)
    assert gates[0].tolist() == pytest.approx([0.625, 0.625])


def test_adapting_features_sets_their_mean_and_deviation():
    features = torch.tensor([1.0, 5.0]).view(1, 1, 1, 2)  # mean 3, deviation 2

    adapted = adapt_features(features, torch.tensor([[0.5]]), torch.tensor([[1.0]]))

    assert adapted.flatten().tolist() == pytest.approx([2, 8])  # mean 5, deviation 3


def test_a_node_listens_to_near_neighbours_and_not_to_far_ones():
    torch.manual_seed(0)
    kinds, layer, nodes = torch.ones(1, 3, 1), GraphAttention(), torch.randn(1, 3, 96)
    weights = edge_weights(kinds, torch.tensor([[[0.0, 0], [0.1, 0], [9, 0]]]))

    def first_after_changing(index):
        changed = nodes + torch.eye(3)[index, :, None]
        return (layer(changed, weights, kinds[..., 0] > 0) - layer(nodes, weights, kinds[..., 0] > 0))[
            0, 0
        ].norm()

    assert first_after_changing(1) > 100 * first_after_changing(2)


@pytest.mark.parametrize(
    ("part", "stand_in"),
    [
        ("conditions.cross_gate", lambda style, geo, *_: ((style + geo) / 2, None)),
        ("network.LowRankDelta.forward", lambda *_: 0),
        ("network.adapt_features", lambda features, *_: features),
        ("network.BIAS_FROM", math.inf),
    ],
    ids=["P1", "P2", "P3", "P4"],
)
def test_every_part_changes_the_prediction(unet, part, stand_in, monkeypatch):
    whole = predict(unet, trained(unet), known())
    monkeypatch.setattr(f"veduta.promotion.adapter.{part}", stand_in)

    assert (whole - predict(unet, trained(unet), known())).abs().max() > 1e-4


@pytest.mark.parametrize("name", [part.name for part in fields(Conditions)])
def test_every_condition_changes_the_prediction(unet, name):
    adapter, other = trained(unet), replace(known(), **{name: getattr(known(seed=5), name)})

    assert (predict(unet, adapter, known()) - predict(unet, adapter, other)).abs().max() > 1e-5


def test_the_spatial_bias_is_off_at_low_noise(unet, monkeypatch):
    whole = predict(unet, trained(unet), known(), 399)
    monkeypatch.setattr("veduta.promotion.adapter.network.BIAS_FROM", math.inf)

    assert torch.equal(whole, predict(unet, trained(unet), known(), 399))


def test_padding_and_missing_sides_do_no_harm(unet):
    adapter = trained(unet)

    together = adapter(
        Conditions.together([known(nodes=2), known(nodes=6), Conditions.nothing()])
    ).encoded.vector

    assert torch.allclose(together[0], adapter(known(nodes=2)).encoded.vector[0], atol=1e-5)
    assert predict(unet, adapter, Conditions.nothing()).isfinite().all()


def test_gradients_reach_all_the_adapter_and_no_backbone_and_survive_checkpointing(unet):
    adapter, gradients = trained(unet), []
    for checkpointing in (unet.disable_gradient_checkpointing, unet.enable_gradient_checkpointing):
        checkpointing()
        # Several passes before one backward: state kept on the U-Net would be the last pass's alone.
        loss = sum(predict(unet, adapter, each).square().sum() for each in (known(), Conditions.nothing()))
        adapter.zero_grad()
        loss.backward()
        gradients.append({name: each.grad for name, each in adapter.named_parameters()})

    assert [name for name, each in gradients[0].items() if each is None or not each.any()] == []
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)
    assert all(each.grad is None for each in unet.parameters())


@pytest.mark.parametrize("prediction", ["epsilon", "v_prediction", "sample"])
def test_the_sampler_agrees_with_diffusers(prediction):
    theirs = DDIMScheduler(prediction_type=prediction, clip_sample=False, timestep_spacing="trailing")
    theirs.set_timesteps(4)
    state = start = torch.randn(1, 2, 3, 3, generator=torch.Generator().manual_seed(0))
    for time in theirs.timesteps:
        state = theirs.step(state.sin(), time, state).prev_sample

    schedule = Schedule(theirs.alphas_cumprod, prediction)
    ours = sample_ddim(lambda noisy, _: noisy.sin(), start, schedule, schedule.trailing(4))

    torch.testing.assert_close(ours, state, rtol=1e-2, atol=1e-2)


def test_the_geographic_loss_takes_the_nearest_view_and_sees_a_mirror():
    view = torch.eye(2)[None]
    views = torch.cat([-view, view])

    losses = geographic_loss(torch.cat([view, view.flip(1), view.flip(1)]), views, torch.tensor([1, 1, 0.5]))

    assert losses.tolist() == pytest.approx([0, 2**0.5, 2**0.5 / 2], abs=2e-3)


def test_the_policy_moves_towards_an_action_that_beat_its_baseline():
    vector, baselines, first = (
        torch.zeros(1, 1, requires_grad=True),
        torch.full((2,), torch.nan),
        torch.tensor([0]),
    )
    assert advantages(baselines, first, torch.tensor([0.5])) == 0

    policy_loss(vector, vector + 0.1, advantages(baselines, first, torch.tensor([0.7]))).backward()

    assert vector.grad.item() == pytest.approx(-0.2 * 0.1 / EXPLORATION**2)
