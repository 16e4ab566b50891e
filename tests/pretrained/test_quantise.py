import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from veduta.pretrained.quantise import compress_vocabulary, openvino, ops, weight_steps

# The processor's features are read once, so an older one needs a process of its own.
AS_BYTES = """
import sys, numpy as np, torch
from PIL import Image
from veduta.pretrained import convert
from veduta.pretrained import encoders
from veduta.pretrained import quantise
from veduta.pretrained import towers

torch.set_grad_enabled(False)
pixels = encoders.squares([Image.open(sys.argv[2])], "BICUBIC")
network = getattr(towers, sys.argv[1])()
graph = quantise.openvino.convert_model(network, example_input=torch.from_numpy(pixels), input=pixels.shape)
quantise.convolve_in_bytes(graph, convert.made_up_pictures(3).numpy())
compiled = quantise.openvino.Core().compile_model(graph, "CPU", convert.FLOAT32)
facts = [node.get_rt_info() for node in compiled.get_runtime_model().get_ops()]
precisions = [each["runtimePrecision"].astype(str) for each in facts if each["layerType"] == "Convolution"]
print(precisions.count("u8") + precisions.count("i8"))
found, expected = compiled(pixels)[0].ravel(), network(torch.from_numpy(pixels))[0].numpy().ravel()
print(found @ expected / np.linalg.norm(found) / np.linalg.norm(expected))
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="AVX2 is an x86 matter")
@pytest.mark.parametrize("tower", ["picture_tower", "dino_tower"])
def test_with_avx2_alone_all_blocks_but_the_first_run_in_bytes_and_agree_with_torch(photos, tower):
    command = [sys.executable, "-W", "ignore", "-c", AS_BYTES, tower, photos / "a.jpg"]
    layers, cosine = subprocess.check_output(command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}).split()

    assert int(layers) >= 11 * 6
    assert float(cosine) > 0.99


def test_an_outlier_in_a_word_leaves_its_distant_channels_precise():
    table = np.random.default_rng(0).uniform(-1, 1, (5, 96)).astype(np.float32)
    table[3, 0] = 50
    tokens = ops.parameter([1, 2], np.int64)
    graph = openvino.Model([ops.gather(ops.constant(table), tokens, 0)], [tokens])

    compress_vocabulary(graph)
    compiled = openvino.Core().compile_model(graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    errors = np.abs(compiled(np.array([[3, 1]]))[0][0] - table[[3, 1]])

    assert 0 < errors[:, 32:].max() < 0.005
    assert errors.max() < 0.2


@given(
    arrays(np.float32, st.tuples(st.integers(1, 4), st.integers(1, 9)), elements=st.floats(-9, 9, width=32))
)
def test_no_pair_of_products_overflows_sixteen_bits(weights):
    levels = np.rint(weights / weight_steps(weights))

    assert np.abs(levels).max() <= 127
    for row in levels:
        for start in range(0, len(row), 2):
            pair = row[start : start + 2]
            assert 255 * max(pair[pair > 0].sum(), -pair[pair < 0].sum()) < 2**15
