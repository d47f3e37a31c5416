"""A robot's tasks with garments."""

from collections.abc import Sequence

import numpy as np

from sateen import laundry
from sateen._arguments import Reals
from sateen.tasks._hands import Hands
from sateen.tasks._task import Cloths, Draw, Layout, Score, Steps, Task
from sateen.tasks.measures import folded_like, unit

_FOLDED = 0.75
_OVERHANG = 1 / 8  # of the size; well under the length of a sleeve
_SIDES = ("left", "right")
# A brushed cotton knit: limp and soft, and it keeps its folds.
_JERSEY = {
    "base": "rib_knit",
    "density": 0.3,
    "bending": 3e-6,
    "bending_hysteresis": 30,
    "thickness": 0.002,
    "compression": 8e3,
    "compression_limit": 0.6,
}


def _both(*parts: str) -> list[str]:
    return [f"{side}_{part}" for part in parts for side in _SIDES]


class FoldTshirt(Task):
    instruction = "Fold the sleeves of the T-shirt in, and then fold its hem up to its shoulders."
    seconds = 20

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.tshirt, _JERSEY, *_both("cuff", "inner_cuff", "hem", "shoulder"))])

    def start(self, draw: Draw) -> Sequence[Reals]:
        return [draw.posed(draw.lying(self.item), (-15, 15), 0.02)]

    def success(self, cloths: Cloths) -> Score:
        x, y, _ = self.item.flat.T
        left, right = (x[self.item.landmarks[name]] for name in _both("hem"))
        shape = 2 * np.clip(x, right, left) - x + 1j * np.abs(y)
        return folded_like(self.item, cloths.points[0], [shape], _FOLDED, _OVERHANG * self.item.size)

    def expert(self, hands: Hands) -> Steps:
        hems, tops, unders, shoulders = (
            hands.places_of(_both(part)) for part in ("hem", "cuff", "inner_cuff", "shoulder")
        )
        across, cuffs = unit(hems[0] - hems[1]), (tops + unders) / 2
        inwards = np.array([-1, 1]) * across
        yield from hands.fold(cuffs + 0.02 * inwards, hems, 1j * across, tops - unders, arch=0.45, lean=0)
        hems, middle = hands.places_of(_both("hem")), hands.middle_along(1j * across)
        yield from hands.fold(hems + 0.033 * inwards + 0.015j * across, middle, across, across)
        yield from hands.retreat()


class FoldTrousers(Task):
    instruction = "Lay one leg of the trousers on the other, and then fold the waist down to the hems."
    seconds = 16

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.trousers, _JERSEY, *_both("waist", "hem", "inner_hem"))])

    def start(self, draw: Draw) -> Sequence[Reals]:
        """Towards the arm at the waist, which must reach across to the hems."""
        return [draw.posed(draw.lying(self.item), (78, 102), 0.02) - (0.06, 0, 0)]

    def success(self, cloths: Cloths) -> Score:
        x, y, _ = self.item.flat.T
        shapes = [np.abs(x) + 1j * np.abs(y), -np.abs(x) + 1j * np.abs(y)]
        return folded_like(self.item, cloths.points[0], shapes, _FOLDED, _OVERHANG * self.item.size)

    def expert(self, hands: Hands) -> Steps:
        waist, hems = (hands.places_of(_both(part)).mean() for part in ("waist", "hem"))
        up = unit(waist - hems)
        side = hands.places_of(["right_waist", "right_hem"]) + np.array([-0.04 - 0.015j, 0.04 - 0.015j]) * up
        yield from hands.fold(side, waist, up, up)
        # The layers are joined at the waist, and not at the hems.
        waist, hems = (
            hands.places_of(["waist", "left_waist"]).mean(),
            hands.places_of(["left_hem", "left_inner_hem"]).mean(),
        )
        up, (arm,) = unit(waist - hems), hands.arms_for(waist)
        hands.dismiss(1 - arm)
        yield from hands.fold([waist - 0.013 * up], hands.middle_along(up), 1j * up, 1j * up, lean=0.45)
        yield from hands.retreat([arm])
