"""The nets' layers. They use only operators that OpenCV 4.6 runs correctly."""

from typing import Literal

from torch import Tensor, nn

from vision.nets import BODY_OUTPUTS, DETECTOR_MAPS, EASY_TURN, NetName

Model = NetName | Literal["tray"]


def _conv(inputs: int, outputs: int, stride: int = 1, *, side: int = 3, padded: bool = True) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, (side - 1) // 2 * padded, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _up(inputs: int, outputs: int) -> tuple[nn.Module, ...]:
    return _conv(inputs, outputs, side=1), nn.Upsample(scale_factor=2)


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Flatten(), nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Residual(nn.Sequential):  # type: ignore[misc]  # PyTorch is not installed for type checks
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


def _stage(inputs: int, outputs: int, depth: int) -> tuple[nn.Module, ...]:
    return _conv(inputs, outputs, 2), *(Residual(_conv(outputs, outputs)) for _ in range(depth))


def build(name: Model) -> nn.Module:
    match name:
        case "finder":
            context = Residual(_conv(24, 48, 2), Residual(_conv(48, 48)), Residual(_conv(48, 48)), *_up(48, 24))
            return nn.Sequential(_conv(3, 16, 2), _conv(16, 24, 2), context, _conv(24, 24), nn.Conv2d(24, 4, 1))
        case "detector":
            patches = nn.Sequential(nn.Conv2d(4, 24, 4, 4, bias=False), nn.BatchNorm2d(24), nn.ReLU(inplace=True))
            context = Residual(_conv(32, 56, 2), *(Residual(_conv(56, 56)) for _ in range(3)), *_up(56, 32))
            head = _conv(32, 40), nn.Conv2d(40, 4 * len(DETECTOR_MAPS), 1)
            return nn.Sequential(patches, _conv(24, 32, 2), Residual(_conv(32, 32)), context, *head)
        case "tray":
            ring = Residual(nn.AvgPool2d((10, 1)), _conv(64, 64), nn.Upsample(scale_factor=(10, 1)))
            far = _conv(48, 64, 2), Residual(_conv(64, 64)), ring, Residual(_conv(64, 64)), *_up(64, 48)
            near = _conv(32, 48, 2), Residual(_conv(48, 48)), Residual(*far), _conv(48, 48), *_up(48, 32)
            fine = _conv(16, 32, 2), Residual(*near), _conv(32, 32), *_up(32, 16)
            return nn.Sequential(_conv(5, 16, 2), Residual(*fine), _conv(16, 12), nn.Conv2d(12, 2, 1))
        case "body":
            layers = _conv(3, 16, 2), *_stage(16, 32, 1), *_stage(32, 64, 2), *_stage(64, 96, 1), _conv(96, 64, side=1)
            return nn.Sequential(*layers, _dense(64 * 16, 192), nn.Linear(192, BODY_OUTPUTS))
        case "lean":
            layers = _conv(5, 16, 2), *_stage(16, 32, 1), *_stage(32, 48, 1), _conv(48, 64, 2)
            return nn.Sequential(*layers, _dense(64 * 16, 96), _dense(96, 96), nn.Linear(96, 4))
        case "easy":
            layers = _conv(4, 16, 2), *_stage(16, 32, 1), *_stage(32, 48, 2), _conv(48, 64, 2)
            return nn.Sequential(*layers, _dense(64 * 9, 128), _dense(128, 96), nn.Linear(96, EASY_TURN.stop))
        case "glance":
            layers = _conv(3, 16, 2), *_stage(16, 32, 1), *_stage(32, 64, 1), _conv(64, 24, side=1)
            return nn.Sequential(*layers, _dense(24 * 16, 64), nn.Linear(64, 7))
        case "d6":
            return _face_reader(24, 48, 64, 80, 7)
        case "d12":
            return _face_reader(32, 64, 80, 96, 13)
        case "mirror":
            return _face_reader(32, 64, 80, 96, 1)


def _face_reader(first: int, second: int, third: int, last: int, outputs: int) -> nn.Module:
    stem = _conv(3, first, 2, side=4), Residual(_conv(first, first))
    stages = *_stage(first, second, 3), *_stage(second, third, 2), *_stage(third, last, 1)
    return nn.Sequential(*stem, *stages, _conv(last, 32, side=1), _dense(32 * 16, 96), nn.Linear(96, outputs))
