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
# A brushed cotton knit: limp and soft, and it keeps its folds. Its layers cling, and so a pinch takes them all.
_JERSEY = {
    "base": "rib_knit",
    "density": 0.3,
    "bending": 3e-6,
    "bending_hysteresis": 30,
    "friction": 0.9,
    "thickness": 0.002,
    "compression": 8e3,
    "compression_limit": 0.6,
}


def _both(*parts: str) -> list[str]:
    return [f"{side}_{part}" for part in parts for side in _SIDES]


class FoldTshirt(Task):
    instruction = "Fold the sleeves of the T-shirt in, and then fold its hem up to its shoulders."
    seconds = 24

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
        hems, shoulders = hands.places_of(_both("hem")), hands.places_of(_both("shoulder"))
        cuffs = (hands.places_of(_both("cuff")) + hands.places_of(_both("inner_cuff"))) / 2
        across = unit(hems[0] - hems[1])
        for cuff, shoulder, hem in zip(cuffs, shoulders, hems, strict=True):
            hands.dismiss(1 - hands.arms_for(cuff)[0])
            yield from hands.fold([cuff + 0.022 * unit(shoulder - cuff)], hem, 1j * across, arch=0.35, lean=0.4)
        corners = hands.places_of(_both("hem")) + np.array([-0.02 + 0.022j, 0.02 + 0.022j]) * across
        yield from hands.fold(corners, hands.middle_along(1j * across), across, arch=0.27, lean=0.45, landing=0.87)
        yield from hands.retreat()


class FoldTrousers(Task):
    instruction = "Lay one leg of the trousers on the other, and then fold the waist down to the hems."
    seconds = 20

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.trousers, _JERSEY, *_both("waist", "hem", "inner_hem"), "waist")])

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
        side = hands.places_of(["right_waist", "right_hem"]) + np.array([-0.02 - 0.022j, 0.025 - 0.026j]) * up
        yield from hands.fold(side, waist, up, arch=0.22)
        # The layers are joined at the waist, and not at the hems.
        waist = hands.places_of(["waist", "left_waist"]).mean()
        up, (arm,) = unit(waist - hands.places_of(["left_hem", "left_inner_hem"]).mean()), hands.arms_for(waist)
        hands.dismiss(1 - arm)
        yield from hands.fold([waist - 0.023 * up], hands.middle_along(up), 1j * up, arch=0.32, lean=0.5, landing=0.87)
        yield from hands.retreat([arm])
