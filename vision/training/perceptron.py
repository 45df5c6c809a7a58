"""Fits the models that `vision.nets.perceptron` runs."""

import numpy as np
import torch
from torch import nn

from vision.nets.perceptron import LAYERS
from vision.reading import Array

MEMBERS, UNITS, STEPS = 3, 48, 6000  # the members' logits are averaged
NOISE = 0.04  # added to the evidence, so that no verdict hangs on a fine point of our own simulator


def fit_perceptron(name: str, evidence: Array, labels: Array) -> dict[str, Array]:
    """Its layers, by the names that they are stored under."""
    inputs, targets = torch.tensor(evidence, dtype=torch.float32), torch.tensor(labels, dtype=torch.float32)
    members = []
    for _ in range(MEMBERS):
        model = nn.Sequential(nn.Linear(inputs.shape[1], UNITS), nn.ReLU(), nn.Linear(UNITS, targets.shape[1]))
        optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
        for step in range(STEPS):
            optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / STEPS)
            batch = torch.randint(len(inputs), (1024,))
            logits = model(inputs[batch] + NOISE * torch.randn(len(batch), inputs.shape[1]))
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, targets[batch]).backward()
            optimiser.step()
        members.append([weight.detach().numpy().T for weight in model.parameters()])
    hidden, hidden_bias, output, output_bias = zip(*members, strict=True)
    layers = np.hstack(hidden), np.hstack(hidden_bias), np.vstack(output) / MEMBERS, np.mean(output_bias, 0)
    return {f"{name}_{layer}": weights for layer, weights in zip(LAYERS, layers, strict=True)}
