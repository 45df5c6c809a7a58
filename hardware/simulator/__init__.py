"""A simulated table: a player acts out throws and everything else that people do, and a camera films it.

camera = SimulatedCamera(seed=1)
outcome = camera.player.roll("d6", 5)
while camera.busy:
    frame = camera.read()
"""

from hardware.simulator.camera import SimulatedCamera
from hardware.simulator.player import Foul, Roller, TrueRoll
from hardware.simulator.scene import Scene

__all__ = ["Foul", "Roller", "Scene", "SimulatedCamera", "TrueRoll"]
