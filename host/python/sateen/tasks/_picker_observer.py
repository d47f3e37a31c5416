"""The pickers' observations, each with a leading axis of worlds."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sateen._arguments import Indices, Reals, to_numpy
from sateen._native import Error
from sateen.cameras import Camera
from sateen.pickers import Pickers
from sateen.sensors import Sensors
from sateen.tasks._rig import Observation
from sateen.tasks._settings import OBSERVATIONS
from sateen.tasks._task import Task

# In the cloth's size. Lengths are clipped to it, as spaces want bounds and the table reaches to the horizon.
_FARTHEST = 20


def choose_key_points(flat: Reals, count: int) -> Indices:
    """The four corners, anticlockwise from (-x, -y); then always the vertex farthest from those chosen."""
    if count > len(flat):
        raise Error(f"key_points is {count}: the cloth has only {len(flat)} vertices")
    plan = flat[:, :2]
    chosen = list(np.argmax(plan @ np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]), axis=0))
    gaps = np.linalg.norm(plan[:, None] - plan[chosen], axis=2).min(axis=1)
    while len(chosen) < count:
        chosen.append(gaps.argmax())
        gaps = np.minimum(gaps, np.linalg.norm(plan - plan[chosen[-1]], axis=1))
    return np.array(chosen, dtype=np.int32)


class PickerObserver:
    def __init__(self, task: Task, sensors: Sensors, pickers: Pickers) -> None:
        self._settings = settings = task.settings
        self._sensors = sensors
        self._pickers = pickers
        self._farthest = far = np.float32(_FARTHEST * task.item.size)
        self.key_points = choose_key_points(task.item.flat, settings.key_points)
        width, height = settings.image_size or (128, 128)
        eye, target = task.item.size * np.array(task.view)
        up = (0, 1, 0) if (eye[:2] == target[:2]).all() else (0, 0, 1)
        self.camera = Camera.look_at(eye, target, up=up, size=(width, height), fov=55)
        parts: dict[str, spaces.Space[Any]] = {
            "key_points": spaces.Box(-far, far, (settings.key_points, 3)),
            "pickers": spaces.Box(-far, far, (2, 3)),
            "holding": spaces.Box(0, 1, (2,)),
            "image": spaces.Box(0, 255, (height, width, 3), np.uint8),
            "depth": spaces.Box(0, far, (height, width, 1)),
            "point_cloud": spaces.Box(-far, far, (settings.cloud_points, 3)),
        }
        unwanted = set(OBSERVATIONS) - set(settings.observe)
        self.space: spaces.Space[Any] = spaces.Dict({name: parts[name] for name in parts if name not in unwanted})

    def observe(self, points: Reals) -> Observation:
        wanted = self._settings.observe
        seen = {
            "key_points": self._lengths(points[:, self.key_points]),
            "pickers": self._lengths(self._pickers.positions.reshape(-1, 2, 3)),
            "holding": self._pickers.holding.reshape(-1, 2).astype(np.float32),
        }
        if "image" in wanted or "depth" in wanted:
            images = self._sensors.render(self.camera)
            if "image" in wanted:
                seen["image"] = to_numpy(images.colour)
            if "depth" in wanted:
                seen["depth"] = self._lengths(to_numpy(images.depth)[..., None])
        if "point_cloud" in wanted:
            cloud = self._sensors.point_cloud(self.camera, self._settings.cloud_points, seed=0)[0]
            seen["point_cloud"] = self._lengths(to_numpy(cloud))
        return seen

    def picture(self) -> NDArray[np.uint8]:
        return to_numpy(self._sensors.render(self.camera).colour)

    def _lengths(self, values: NDArray[Any]) -> NDArray[np.float32]:
        return np.asarray(np.clip(values.astype(np.float32), -self._farthest, self._farthest))
