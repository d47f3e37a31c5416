"""Two pickers and one camera."""

from collections.abc import Mapping

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen.cameras import Camera
from sateen.sensors import Sensors
from sateen.tasks._picker_hands import PickerHands
from sateen.tasks._picker_observer import PickerObserver
from sateen.tasks._rig import Observation
from sateen.tasks._task import Task

_CLOTH_COLOUR, _TABLE_COLOUR, _OTHER_COLOUR = (0.2, 0.4, 0.8), (0.8, 0.78, 0.74), (0.15, 0.15, 0.15)


class PickerRig:
    def __init__(self, task: Task, worlds: int) -> None:
        if len(task.layout.cloths) != 1:
            raise Error(f"{type(task).__name__} has several cloths, and pickers handle one: give it a robot")
        task.settings.check_for_pickers()
        self._settings = task.settings
        self.sim, pickers = task.item.simulate(worlds, task.layout.props)
        self.sensors = Sensors(self.sim)
        self.origin = np.zeros(3)
        self._observer = PickerObserver(task, self.sensors, pickers)
        self._hands = PickerHands(task.item, self.sim, pickers, task.layout.props)
        self.key_points = self._observer.key_points
        self.action_space = spaces.Box(-1, 1, (8,))
        self.observation_space = self._observer.space
        self._cloth_colours = np.tile(_CLOTH_COLOUR, (worlds, 1))
        self._collider_colours = np.tile(_OTHER_COLOUR, (worlds, self.sim.collider_offsets[1], 1))
        self._collider_colours[:, 0] = _TABLE_COLOUR
        for panel, texture in task.item.textures.items():
            self.sensors.set_texture(texture, 0, panel)

    @property
    def camera(self) -> Camera:
        return self._observer.camera

    def reset(self, generators: Mapping[int, np.random.Generator]) -> None:
        worlds = list(generators)
        colours = np.array([generator.random((2, 3)) for generator in generators.values()])
        self.sim.reset(worlds)
        if self._settings.randomises("colours"):
            self._cloth_colours[worlds] = 0.05 + 0.75 * colours[:, 0]
            self._collider_colours[worlds, 0] = 0.7 + 0.25 * colours[:, 1]
        self.sensors.set_colours(cloths=self._cloth_colours, colliders=self._collider_colours.reshape(-1, 3))

    def act(self, actions: Reals, worlds: Indices) -> None:
        chosen = np.zeros_like(actions)
        chosen[worlds] = actions[worlds]
        self._hands.act(chosen.reshape(-1, 2, 4))

    def observe(self, points: Reals) -> Observation:
        return self._observer.observe(points)

    def faults(self) -> list[str]:
        return ["" if status == "ok" else str(status) for status in self.sim.status]

    def picture(self) -> NDArray[np.uint8]:
        return self._observer.picture()
