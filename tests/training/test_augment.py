"""This needs PyTorch, so it runs only when named: pytest tests/training"""

import numpy as np
import pytest
import torch

from vision.nets import crops
from vision.training import augment, shots
from vision.training.examples import Studio


def test_training_cuts_and_standardises_as_reading_does():
    studio = Studio(np.random.default_rng(5))
    close_ups = np.stack([studio.portrait() for _ in range(50)])
    placings = shots.body_shots(np.random.default_rng(0), close_ups).placings.astype(np.float32)
    read = np.array([crops.cut(*shot, crops.BODY) for shot in zip(close_ups["image"], placings, strict=True)])
    planes = torch.tensor(read).permute(0, 3, 1, 2).float()
    trained = augment.cut(torch.tensor(close_ups["image"].copy()), torch.tensor(placings), crops.BODY)
    assert (trained - planes).abs().mean() < 0.5
    for name in ("standardised", "body_input", "wide_input"):
        assert getattr(augment, name)(planes).numpy() == pytest.approx(getattr(crops, name)(read), abs=1e-3)
