"""Residual diffusion (after ResShift, Yue et al. 2023): a short chain between a clean and a damaged picture.

The chain ends at the damaged picture instead of at pure noise, so a few steps are enough.
"""

from collections.abc import Callable

from torch import Tensor

# η at each step: the share of the damage that the state holds. The last state is all damage.
SHIFTS = (0.15, 0.5, 1.0)
# κ: the deviation of the noise in the last state, for pictures in [0, 1].
NOISE = 0.15

Denoiser = Callable[[Tensor, int], Tensor]


def diffuse(clean: Tensor, damaged: Tensor, shift: float, noise: Tensor) -> Tensor:
    """H12: x_t = x_0 + η_t (y − x_0) + κ √η_t ε."""
    return clean + shift * (damaged - clean) + NOISE * shift**0.5 * noise


def reverse_step(state: Tensor, estimate: Tensor, shift: float, earlier: float) -> Tensor:
    """H13: the mean of x_{t−1}, given x_t and an estimate of x_0."""
    return estimate + earlier / shift * (state - estimate)


def sample(denoise: Denoiser, damaged: Tensor) -> Tensor:
    """Walk the chain back from `damaged`. `denoise(state, step)` estimates the clean picture.

    It follows the means. Whatever a random draw added to an archive's picture would be invented.
    """
    state = damaged
    for step in range(len(SHIFTS) - 1, 0, -1):
        state = reverse_step(state, denoise(state, step), SHIFTS[step], SHIFTS[step - 1])
    return denoise(state, 0)
