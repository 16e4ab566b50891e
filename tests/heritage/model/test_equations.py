import math

import numpy as np
import pytest
import torch

from veduta.heritage.model import losses
from veduta.heritage.model.gathering import gather_training_set, read_examples, read_graph
from veduta.heritage.model.network import Bridge, HeritageNetwork, biased_attention, gated_fusion
from veduta.heritage.model.objective import Objective, total_loss
from veduta.heritage.model.shared_space import into_shared, unit
from veduta.heritage.model.training import Trainer
from veduta.progress import silent


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def test_h1_equals_the_printed_form_with_both_scores():
    logits, saliency = torch.randn(5, 5), torch.rand(5)

    printed = (logits + 2 * (saliency[:, None] + saliency)).softmax(-1)

    assert torch.allclose(biased_attention(logits, saliency, 2), printed, atol=1e-6)


def test_h1_makes_a_salient_patch_count_for_more():
    network, tokens = HeritageNetwork(8, 6).eval(), torch.randn(1, 3, 4, 8)
    attention = torch.tensor([[0.97, 0.01, 0.01, 0.01]])

    def effect_of(patch):
        changed = tokens.clone()
        changed[:, :, patch] += 0.1
        return (network(changed, attention).code - network(tokens, attention).code).norm()

    assert effect_of(0) > 4 * effect_of(1)


def test_h2_to_h7_start_as_no_residual_and_the_gate_chooses_between_the_branches():
    network = HeritageNetwork(8, 6).eval()
    inputs = torch.randn(2, 3, 4, 8), torch.full((2, 4), 0.25)
    assert not (network(*inputs).code @ network.residual).any()
    assert gated_fusion(torch.tensor(4.0), torch.tensor(8.0), torch.tensor(0.25)) == 7

    for bias, branch in ((50, "shape"), (-50, "culture")):
        torch.nn.init.constant_(network.gate.bias, bias)
        encoded = network(*inputs)
        assert encoded.code.min() == 0 < encoded.code.max()
        assert torch.allclose(encoded.code, getattr(encoded, branch).flatten(1))


def test_h4_sees_correlation_however_small_a_branch_is():
    first = torch.tensor([1.0, 1, 0, 0]).view(4, 1, 1)
    unrelated = torch.tensor([1.0, 0, 1, 0]).view(4, 1, 1)

    assert losses.decoupling_loss(first, first / 20).item() == pytest.approx(1, abs=0.01)
    assert losses.decoupling_loss(first, unrelated).item() == pytest.approx(0)


def test_h9_does_not_push_equal_captions_apart():
    vectors = torch.tensor([[1.0, 0], [1, 0]])

    assert losses.sample_loss(vectors, vectors, torch.tensor([7, 7])).item() == pytest.approx(0)
    assert losses.sample_loss(vectors, vectors, torch.tensor([7, 8])).item() == pytest.approx(math.log(2))


def test_h10_includes_the_positive_and_prefers_negatives_of_the_same_category():
    # The picture equals entities 0 and 1. The 32 others are at right angles to it.
    picture, entities = torch.tensor([[1.0, 0]]), torch.tensor([[1.0, 0]] * 2 + [[0, 1.0]] * 32)
    number = torch.arange(34)[None]
    shown, nobody = number == 0, number < 0

    assert losses.entity_loss(picture, entities, shown, nobody, nobody).item() == pytest.approx(
        0.69, abs=0.01
    )
    assert losses.entity_loss(picture, entities, shown, number >= 2, nobody).item() == pytest.approx(
        0, abs=0.01
    )
    assert losses.entity_loss(picture, entities, shown, number >= 2, number == 1).item() > 1.69


def test_h11_is_a_rotation_and_has_negatives():
    one, quarter_turn, i = torch.tensor([[9.0, 0]]), torch.tensor([[math.pi / 2]]), torch.tensor([[0, 9.0]])

    assert losses.relation_loss(one, quarter_turn, i, -i[None]).item() < 0.01
    assert losses.relation_loss(one, quarter_turn, one, -i[None]).item() > 6
    assert losses.relation_loss(one, quarter_turn, i, i[None]).item() > 6


def test_h17_is_the_gaussians_divergence_plus_the_distance_within_pairs():
    first, second = torch.randn(50, 4), 2 * torch.randn(50, 4) + 1
    p, q = (
        torch.distributions.Normal(x.mean(0), (x.var(0, correction=0) + 0.1).sqrt()) for x in (first, second)
    )
    both_ways = (torch.distributions.kl_divergence(p, q) + torch.distributions.kl_divergence(q, p)).mean()

    loss = losses.unification_loss([first, second], [(first, first + 3)])

    assert loss.item() == pytest.approx(both_ways.item() + 9, rel=1e-4)


def test_the_saliency_loss_wants_bags_of_one_entity_alike():
    bags, entity = torch.tensor([[1.0, 0], [1, 0], [0, 1]]), torch.tensor([0, 0, 1])

    assert losses.saliency_loss(bags, entity[:, None] == entity).item() < 0.01
    assert losses.saliency_loss(bags[[0, 2, 1]], entity[:, None] == entity).item() > 5


def test_search_crosses_the_same_bridge_as_training():
    bridge, vectors = Bridge(6).requires_grad_(False), torch.randn(3, 6)
    bridge.up.normal_()
    bridge.shift.normal_()
    model = {f"bridges.text.{name}": each.numpy() for name, each in bridge.state_dict().items()}

    assert np.allclose(into_shared(model, "text", vectors.numpy()), unit(bridge(vectors).numpy()), atol=1e-5)


def test_every_loss_counts_on_a_real_library_and_every_part_is_trained(learned):
    data = gather_training_set(learned.store, read_examples(learned.store), silent)
    graph = read_graph(learned.store, [])
    objective = Objective(data, np.arange(9), graph, Trainer(graph, 0).start, 0)
    optimiser = torch.optim.Adam(objective.parameters())
    for _ in range(2):  # what starts at zero passes a gradient on only after a step
        terms = dict(objective.losses())
        slopes = torch.autograd.grad(total_loss(terms), list(terms.values()))
        optimiser.zero_grad()
        total_loss(terms).backward()
        optimiser.step()

    assert {name for name, slope in zip(terms, slopes, strict=True) if slope > 0 and terms[name] > 0} == {
        *("saliency", "decoupling", "reconstruction", "classification", "residual"),
        *("sample", "entity", "relation", "graph", "unification"),
    }
    assert [name for name, each in objective.named_parameters() if not each.grad.any()] == []
