import math

import pytest
import torch

from veduta.heritage.model.rotate import RotatE, distance, rotate, self_adversarial_loss, train_rotate


def test_rotation_and_distance_agree_with_complex_numbers():
    generator = torch.Generator().manual_seed(0)
    head, tail = torch.randn(2, 6, generator=generator)
    phases = torch.randn(3, generator=generator)

    turned = torch.complex(head[:3], head[3:]) * torch.polar(torch.ones(3), phases)

    expected = (turned - torch.complex(tail[:3], tail[3:])).abs().sum()
    assert distance(rotate(head, phases), tail).item() == pytest.approx(expected.item(), rel=1e-5)


def test_the_most_plausible_false_triple_carries_the_loss():
    loss = self_adversarial_loss(torch.tensor([6.0]), torch.tensor([[6.0, 60.0]]), margin=6)

    # An even mean over the two false triples would give 1.5 times log 2.
    assert loss.item() == pytest.approx(2 * math.log(2))


def test_a_missing_link_is_predicted_from_its_inverse():
    pairs = [(each, each + 10) for each in range(10)]
    triples = torch.tensor([(a, 0, b) for a, b in pairs] + [(b, 1, a) for a, b in pairs[1:]])
    generator = torch.Generator().manual_seed(0)
    model = RotatE(triples, 16, generator)

    train_rotate(model, triples, 150, generator)

    assert model.tail_distances(torch.tensor([[10, 1, 0]]), torch.arange(20)[None]).argmin() == 0
