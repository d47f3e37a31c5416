"""The three tasks of the pickers. The robots' towel tasks have the same goals."""

from typing import Any

import numpy as np

from sateen import laundry
from sateen.tasks._task import Cloths, Layout, Score, Task
from sateen.tasks.measures import draped_over, folded_like


class _PickerTask(Task):
    robot = "pickers"
    dwell = 0.2

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.towel, "interlock")])


class Flatten(_PickerTask):
    instruction = "Spread the towel out flat."
    seconds = 15
    lying = "crumpled"

    def success(self, cloths: Cloths) -> Score:
        share = np.minimum(cloths.coverage(), 1)
        return share, share >= 0.9


class Fold(_PickerTask):
    """Across the cloth's length. Either half may go on top, and the result may lie anywhere."""

    instruction = "Fold the towel in half."
    seconds = 6

    def success(self, cloths: Cloths) -> Score:
        x, y, _ = self.item.flat.T
        return folded_like(self.item, cloths.points[0], [x + 1j * np.abs(y), x - 1j * np.abs(y)], 0.85)


class Hang(_PickerTask):
    """Over a rail that runs along x."""

    instruction = "Hang the towel over the rail."
    seconds = 10
    # Cloth that is merely falling reaches the table within this.
    dwell = 0.8
    view = ((1.7, -1.1, 1.3), (0.0, 0.45, 0.3))
    # In the cloth's size.
    rail, radius, length = (0.0, 1.0, 0.8), 0.04, 1.6

    def scene(self) -> Layout:
        (item,) = super().scene().cloths
        return Layout([item], [self.rail_for(item)])

    def rail_for(self, item: laundry.Item) -> dict[str, Any]:
        rail = {
            "name": "rail",
            "shape": "capsule",
            "radius": self.radius * item.size,
            "length": self.length * item.size,
        }
        return {**rail, "friction": 0.8, "rotate": [0, 0, 90], "translate": item.size * np.array(self.rail)}

    def success(self, cloths: Cloths) -> Score:
        points = cloths.points[0]
        return draped_over(self.item, points, points[..., 1] > self.rail[1] * self.item.size)
