"""Ways to run SigLIP's picture tower: CPU-seconds a picture on one core, and agreement with float32.

The ONNX Runtime rows need `pip install onnxruntime onnx`, and `torch.compile` a C++ compiler.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from benchmarks.harness import arguments
from veduta.pretrained.compiled import CompiledTower
from veduta.pretrained.encoders import squares
from veduta.pretrained.names import SIGLIP_MODEL
from veduta.pretrained.towers import picture_tower

Engine = Callable[[np.ndarray], np.ndarray]


def eager(network: Callable, half: bool) -> Engine:
    def run(pixels: np.ndarray) -> np.ndarray:
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            return network(torch.from_numpy(pixels)).numpy()

    return run


def onnx_runtime(quantised: bool) -> Engine:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "tower.onnx"))
        torch.onnx.export(
            picture_tower(), (torch.rand(1, 3, 224, 224),), file, input_names=["pixels"], dynamo=False
        )
        if quantised:
            quantize_dynamic(file, file, per_channel=True, op_types_to_quantize=["MatMul"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(file, options)
    return lambda pixels: np.concatenate([session.run(None, {"pixels": row[None]})[0] for row in pixels])


def openvino() -> Engine:
    tower = CompiledTower("picture_tower", SIGLIP_MODEL)
    return lambda pixels: tower(pixels)[0]


ENGINES: dict[str, Callable[[], Engine]] = {
    "torch-float32": lambda: eager(picture_tower(), half=False),
    "torch-bfloat16": lambda: eager(picture_tower(), half=True),
    "torch-compile-bfloat16": lambda: eager(torch.compile(picture_tower()), half=True),
    "onnxruntime-float32": lambda: onnx_runtime(quantised=False),
    "onnxruntime-int8": lambda: onnx_runtime(quantised=True),
    "openvino-int8": openvino,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=ENGINES, default=list(ENGINES))
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    files = sorted(options.data.glob("places/oxford/photos/*.jpg"))[:8]
    pixels = squares([Image.open(file) for file in files], "BILINEAR")
    reference = picture_tower()(torch.from_numpy(pixels)).numpy()
    for name in options.only:
        engine = ENGINES[name]()
        engine(pixels)
        start = time.process_time()
        vectors = engine(pixels)
        seconds = (time.process_time() - start) / len(pixels)
        print(f"{name}: {seconds:.3f} s, cosine {(vectors * reference).sum(1).mean():.4f}", flush=True)


if __name__ == "__main__":
    main()
