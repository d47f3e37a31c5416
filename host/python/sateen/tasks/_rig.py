"""What handles the cloth in a task, and what it observes. Arrays have a leading axis of worlds."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sateen._arguments import Indices, Reals
from sateen.cameras import Camera
from sateen.sensors import Sensors
from sateen.simulation import Simulation

Observation: TypeAlias = dict[str, NDArray[Any]]


class Rig(Protocol):
    sim: Simulation
    sensors: Sensors
    origin: Reals
    """The table's middle, in the simulation."""
    key_points: Indices
    action_space: Any
    observation_space: spaces.Space[Any]

    @property
    def camera(self) -> Camera: ...

    def reset(self, generators: Mapping[int, np.random.Generator]) -> None:
        """Resets those worlds, and draws how they look."""

    def act(self, actions: Reals, worlds: Indices) -> None:
        """One step. The other worlds may stand still."""

    def observe(self, points: Reals) -> Observation:
        """It has `holding`."""

    def faults(self) -> list[str]:
        """Per world: why its physics cannot be trusted, or nothing."""

    def picture(self) -> NDArray[np.uint8]: ...
