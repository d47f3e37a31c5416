"""A task of your own: drag a face cloth to a mark.

Usage: sateen collect drag_task.py:DragCloth --episodes 10 -o dragged
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sateen import laundry
from sateen.tasks import Cloths, Draw, Hands, Layout, Score, Steps, Task
from sateen.tasks.measures import in_space, on_plane

MARK = -0.15j  # places on the table are x + iy, in metres


class DragCloth(Task):
    instruction = "Drag the cloth to the mark."
    arms = 1
    seconds = 8

    def scene(self) -> Layout:
        cloth = self.laundry(laundry.towel, "terry", sides=(0.14, 0.14))
        mark = {"shape": "box", "size": [0.03, 0.03, 0.002], "translate": [0.15, MARK.imag, 0]}
        return Layout([cloth], props=[mark])

    def start(self, draw: Draw) -> Sequence[NDArray[np.float64]]:
        return [draw.posed(self.item.flat, turn=(-20, 20), shift=0.04)]

    def success(self, cloths: Cloths) -> Score:
        distances = np.abs(on_plane(cloths.points[0]) @ self.item.weights - MARK)
        return np.clip(1 - distances / 0.2, 0, 1), distances < 0.03

    def expert(self, hands: Hands) -> Steps:
        middle = hands.place_of("centre")
        (arm,) = hands.arms_for(middle)
        yield from hands.pinch({arm: middle}, across=[1])
        yield from hands.move({arm: in_space(MARK, 0.01)})
        yield from hands.release([arm])
