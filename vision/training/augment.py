"""Cuts a batch of close-ups and spoils each a little, in PyTorch so that a GPU can do it.

Pictures are planes (n, 3, side, side) of grey levels. `cut` and the inputs match those of `vision.nets.crops`.
"""

import torch
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate, pad

from vision.nets.crops import BODY_MASK, LEAST_CONTRAST, MIDDLE, RECTIFIED


def cut(rectified: Tensor, placings: Tensor, side: int, bend: float = 0) -> Tensor:
    """`bend` warps half of the crops smoothly, by about that share of a half-side, as if in another typeface."""
    count = len(rectified)
    points = _grid(side) + _waves(count, 2, side, 6) * _uniform(count, 0, 2 * bend) * _chance(count, 0.5)
    pixels = torch.einsum("nij,njyx->nyxi", placings[..., :2], points) + placings[:, None, None, :, 2]
    planes = rectified.permute(0, 3, 1, 2).float()
    return grid_sample(planes, (2 * pixels + 1) / RECTIFIED - 1, padding_mode="border", align_corners=False)


def swapped(planes: Tensor, share: float) -> Tensor:
    """A share of them with another's surroundings, so that a face can be read by itself on a die unlike ours."""
    outward = _grid(planes.shape[-1]).abs().amax(0)
    return planes.lerp(planes.roll(1, 0), ((outward - 0.6) * 6).clamp(0, 1) * _chance(len(planes), share))


def streaked(planes: Tensor, share: float) -> Tensor:
    """With a lamp's reflection on a share of them: a spot or a bent line, that may be as wide as a pip."""
    count, (x, y) = len(planes), _grid(planes.shape[-1])
    angle = _uniform(count, 0, 8).floor() * torch.pi / 4 + _normal(count, 0.25)
    along, across = x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()
    off = (across - _normal(count, 0.2) - _normal(count, 0.4) * along**2) / _uniform(count, 0.025, 0.1)
    line = (-off.square() - ((along - _normal(count, 0.15)) / _uniform(count, 0.06, 0.9)) ** 4).exp()
    line = line * (_waves(count, 1, planes.shape[-1], 14) * _uniform(count, 0, 0.4)).exp()
    brightest = torch.where(_chance(count, 0.5), planes.amax((1, 2, 3), keepdim=True), 255)
    return (planes + line * _uniform(count, 50, 255) * _chance(count, share)).minimum(brightest)


def recoloured(planes: Tensor) -> Tensor:
    """In other colours and light, and through another camera."""
    count, side = len(planes), planes.shape[-1]
    order = (torch.rand(count, 3, 1, 1) * _chance(count, 0.4)).argsort(dim=1, stable=True)
    planes = planes.take_along_dim(order, 1)
    planes = planes.mean(1, keepdim=True).lerp(planes, _uniform(count, 0.4, 1.35))
    light = (1 + 0.1 * torch.randn(count, 3, 1, 1)) * (_waves(count, 1, side, 4) * 0.12 * _chance(count, 0.3)).exp()
    planes = (planes * light / 255).clamp(0, 1) ** _normal(count, 0.2).exp() * 255
    softness = _uniform(count, 0, 1) * _chance(count, 0.2) - _uniform(count, 0, 1) * _chance(count, 0.1)
    noise = torch.randn_like(planes) * _uniform(count, 0, 3.2) * _chance(count, 0.5)
    return (planes.lerp(_blurred(planes), softness) + noise).clamp(0, 255).round()


def standardised(planes: Tensor, part: slice = slice(None)) -> Tensor:
    planes = planes - planes[..., part, part].mean((2, 3), keepdim=True)
    return planes / (planes[..., part, part].square().mean((1, 2, 3), keepdim=True).sqrt() + LEAST_CONTRAST)


def body_input(planes: Tensor) -> Tensor:
    return standardised(planes) * planes.new_tensor(BODY_MASK)


def wide_input(planes: Tensor) -> Tensor:
    return standardised(planes, MIDDLE).asinh()


def _grid(side: int) -> Tensor:
    """Each pixel's x and y, in half-sides from the middle."""
    steps = (2 * torch.arange(side) + 1) / side - 1
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))


def _blurred(planes: Tensor) -> Tensor:
    planes = pad(planes, (1, 1, 1, 1), "replicate")
    planes = planes[..., :-2] + 2 * planes[..., 1:-1] + planes[..., 2:]
    return (planes[..., :-2, :] + 2 * planes[..., 1:-1, :] + planes[..., 2:, :]) / 16


def _waves(count: int, planes: int, side: int, bumps: int) -> Tensor:
    weights = interpolate(torch.eye(bumps)[None], side, mode="linear", align_corners=True)[0]
    return weights.T @ torch.randn(count, planes, bumps, bumps) @ weights


def _uniform(count: int, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(count, 1, 1, 1)


def _normal(count: int, spread: float) -> Tensor:
    return spread * torch.randn(count, 1, 1, 1)


def _chance(count: int, share: float) -> Tensor:
    return _uniform(count, 0, 1) < share
