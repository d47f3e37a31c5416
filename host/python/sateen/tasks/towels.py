"""A robot's tasks with towels."""

from collections.abc import Sequence

import numpy as np

from sateen import laundry
from sateen._arguments import Reals
from sateen._native import Error
from sateen.tasks._hands import Hands
from sateen.tasks._picker_tasks import Fold, Hang
from sateen.tasks._task import Cloths, Draw, Layout, Score, Steps, Task
from sateen.tasks.measures import in_space, on_plane, unit

CORNERS = [f"corner_{k}" for k in range(4)]


def _near_edge(hands: Hands, inset: complex) -> tuple[list[complex], complex]:
    """Places by the two ends of the towel's edge at -y, so far along it and across it; and the way along that edge."""
    first, second = hands.place_of("corner_0"), hands.place_of("corner_1")
    across = unit(second - first)
    return [first + inset * across, second - inset.conjugate() * across], across


class FoldTowel(Fold):
    robot = "duo"
    seconds = 10
    dwell = 1.0  # longer than the hands take to let go

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.towel, "terry", *CORNERS)])

    def start(self, draw: Draw) -> Sequence[Reals]:
        return [draw.posed(draw.lying(self.item), (-20, 20), 0.03)]

    def expert(self, hands: Hands) -> Steps:
        places, across = _near_edge(hands, 0.015 + 0.013j)
        middle = sum(map(hands.place_of, CORNERS)) / 4
        # From upright hands, the pinched edge would fall back on the towel.
        yield from hands.fold(places, middle, across, arch=0.18, lean=0.7)
        yield from hands.retreat()


class HangTowel(Hang):
    robot = "duo"
    seconds = 12
    rail, radius, length = (0.0, 0.3, 0.72), 0.03, 1.05

    def scene(self) -> Layout:
        item = self.laundry(laundry.towel, "terry", *CORNERS)
        _, y, height = item.size * np.array(self.rail)
        post = {"shape": "cylinder", "radius": 0.5 * self.radius * item.size, "length": height, "rotate": [90, 0, 0]}
        posts = [{**post, "translate": [side * self.length * item.size / 2, y, height / 2]} for side in (-1, 1)]
        return Layout([item], [self.rail_for(item), *posts])

    def start(self, draw: Draw) -> Sequence[Reals]:
        return [draw.posed(draw.lying(self.item), (-10, 10), 0.015) - (0, 0.05 * self.item.size, 0)]

    def expert(self, hands: Hands) -> Steps:
        places, across = _near_edge(hands, 0.04 + 0.008j)
        arms = hands.arms_for(*places)
        yield from hands.take(dict(zip(arms, places, strict=True)), [across] * 2, [1j * across] * 2)
        _, y, height = self.item.size * np.array(self.rail)
        half = abs(places[1] - places[0]) / 2
        for beyond, above in ((-0.45, 0.12), (0.42, 0.1)):
            ends = in_space(
                np.array([-half, half]) + 1j * (y + beyond * self.item.size), height + above * self.item.size
            )
            yield from hands.move(dict(zip(arms, ends, strict=True)), 0.25)
        yield from hands.release(arms, 0.03)
        yield from hands.wait(0.5)


class TakeFromPile(Task):
    """One cloth is to lie clear of the others, which stay where the pile was."""

    instruction = "Take one cloth from the pile, and lay it beside it."
    seconds = 16
    arms = 1
    count = 3
    # In a cloth's size.
    pile, scatter, stray = 0.5j, 0.15, 0.4

    def scene(self) -> Layout:
        if self.settings.start == "crumpled":
            raise Error("start is 'crumpled', and a pile's cloths lie flat: leave it out")
        return Layout([self.laundry(laundry.towel, "terry", *CORNERS, sides=(0.2, 0.2))] * self.count)

    def start(self, draw: Draw) -> Sequence[Reals]:
        size, rise = self.item.size, 2.4 * self.item.flat[:, 2].max()
        layers = [draw.posed(self.item.flat, shift=self.scatter * size) for _ in range(self.count)]
        return [points + in_space(self.pile * size, layer * rise) for layer, points in enumerate(layers)]

    def success(self, cloths: Cloths) -> Score:
        places = on_plane(np.array(cloths.points)) / self.item.size - self.pile
        distances = np.sort(np.abs(places @ self.item.weights), axis=0)
        is_kept = distances[-2] < self.stray
        progress = np.minimum(distances[-1] / 1.2, 1) * is_kept
        return progress, progress >= 1

    def expert(self, hands: Hands) -> Steps:
        top = self.count - 1
        yield from hands.wait(0.2)
        for attempt in range(3):
            place, across = self._overhangs(hands)[attempt]
            (arm,) = hands.arms_for(place)
            yield from hands.pinch({arm: place}, [across], depth=self._height_at(hands, place))
            if hands.grips[arm].cloths == (top,):
                break
            yield from hands.release([arm])
            yield from hands.retreat([arm])
        size = self.item.size
        yield from hands.move({arm: in_space(self.pile * size, 1.3 * size)}, 0.3)
        yield from hands.move({arm: in_space((self.pile - 1.3j) * size, 1.2 * size)}, 0.3)
        yield from hands.move({arm: in_space((self.pile - 1.9j) * size, 0.15 * size)}, 0.3)
        yield from hands.release([arm])
        yield from hands.retreat()

    def _height_at(self, hands: Hands, place: complex) -> float:
        """Of the cloths under the top one."""
        layers = sum(np.abs(on_plane(points) - place).min() < 0.02 for points in hands.cloths[:-1])
        return float(2 * layers * self.item.flat[:, 2].min())

    def _overhangs(self, hands: Hands) -> list[tuple[complex, complex]]:
        """Places and ways to pinch, by both ends of the top cloth's edges. First where least lies under it."""
        below, corners = on_plane(np.concatenate(hands.cloths[:-1])), hands.places_of(CORNERS, self.count - 1)
        pinches = []
        for corner, *neighbours in zip(corners, np.roll(corners, 1), np.roll(corners, -1), strict=True):
            ways = [unit(neighbour - corner) for neighbour in neighbours]
            pinches += [(corner + 0.04 * along + 0.008 * inwards, along) for along, inwards in (ways, ways[::-1])]

        def room(pinch: tuple[complex, complex]) -> float:
            line = pinch[0] + pinch[1] * np.linspace(-0.035, 0.035, 5)
            return float(np.abs(below[:, None] - line).min(axis=0).clip(max=0.03).sum())

        return sorted(pinches, key=room, reverse=True)
