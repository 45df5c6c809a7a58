"""The simulated table with real physics, a jointed hand and a webcam's faults, for training and benchmarks.

It needs MuJoCo, so the station itself never imports it.

camera = PhysicsCamera(seed=1)
outcome = camera.player.roll("d6", 5)
while camera.busy:
    frame = camera.read()
"""

from hardware.simulator.physics.camera import Habits, PhysicsCamera
from hardware.simulator.physics.customs import Customs
from hardware.simulator.physics.player import PhysicsPlayer

__all__ = ["Customs", "Habits", "PhysicsCamera", "PhysicsPlayer"]
