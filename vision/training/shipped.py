"""Writes a net's weights as they are shipped, and puts them back into its model so that training can go on."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import from_array, to_array
from torch import Tensor, nn

from vision.training.models import Model

ROW_NORM = 2.0  # about what training leaves each filter with, and so what the learning rates suit


def path(name: Model) -> Path:
    root = Path(__file__).parents[2]
    return root / ("calibration/tray" if name == "tray" else "vision/weights") / f"{name}.onnx.gz"


def write(exported: bytes, to: Path) -> None:
    """OpenCV 4.6 reads only 32-bit weights. Rounded to the precision of 16 bits, they pack to little over half."""
    model = onnx.load_from_string(exported)
    for tensor in model.graph.initializer:
        if (weights := to_array(tensor)).ndim > 1:
            tensor.CopyFrom(from_array(weights.astype("float16").astype("float32"), tensor.name))
    to.write_bytes(gzip.compress(model.SerializeToString(), mtime=0))


def load(model: nn.Module, name: Model, inputs: Tensor) -> None:
    """The file has batch normalisation folded into its layers. It is unfolded by the statistics of `inputs`."""
    modules, hooks = list(model.modules()), []
    layers = [at for at, module in enumerate(modules) if isinstance(module, nn.Conv2d | nn.Linear)]
    with torch.no_grad():
        for at, (weight, bias) in zip(layers, _folded(name), strict=True):
            if modules[at].bias is not None:
                if len(bias) <= len(modules[at].bias):  # a model with other outputs than the file keeps its own
                    modules[at].weight[: len(bias)], modules[at].bias[: len(bias)] = weight, bias
                continue
            gain = weight.flatten(1).norm(dim=1).clamp(min=1e-9) / ROW_NORM
            modules[at].weight.copy_((weight.transpose(0, -1) / gain).transpose(0, -1))
            hooks.append(modules[at + 1].register_forward_pre_hook(partial(_unfold, gain, bias)))
        model(inputs)
    for hook in hooks:
        hook.remove()


def _folded(name: Model) -> Iterator[tuple[Tensor, Tensor]]:
    graph = onnx.load_from_string(gzip.decompress(path(name).read_bytes())).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for node, after in zip(graph.node, [*graph.node[1:], None], strict=True):
        if node.op_type in ("Conv", "Gemm"):
            yield stored[node.input[1]], stored[node.input[2]]
        elif node.op_type == "MatMul" and after:
            scale, shift, mean, variance = (stored[key] for key in after.input[1:])
            gain = scale / (variance + 1e-5).sqrt()
            yield (stored[node.input[1]] * gain).T, shift - gain * mean


def _unfold(gain: Tensor, bias: Tensor, norm: nn.Module, given: tuple[Tensor]) -> None:
    variance, mean = torch.var_mean(given[0].transpose(0, 1).flatten(1), 1, correction=0)
    state = {"weight": gain * (variance + norm.eps).sqrt(), "bias": bias + gain * mean}
    norm.load_state_dict(state | {"running_mean": mean, "running_var": variance}, strict=False)
