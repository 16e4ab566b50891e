"""A trained model as it is saved and passed around: named arrays."""

import numpy as np

Arrays = dict[str, np.ndarray]


def trained(saved: Arrays | None) -> Arrays | None:
    """The saved recognition part, if it includes a network."""
    return saved if saved and "residual" in saved else None
