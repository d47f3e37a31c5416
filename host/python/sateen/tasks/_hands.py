"""What an expert's script sees and does. Arms count from 0, and a place is x + iy on the table."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from sateen._arguments import Reals
from sateen.tasks._task import Steps, Task, in_space, on_plane

if TYPE_CHECKING:
    from sateen.robots import Grip

_SPEED = 0.4  # m/s, in the mean
_TURNING = 2.5  # rad/s
_HOVER = 0.04  # m above the cloth
_PINCH = 0.05  # m between the fingers as they come down
import os

_PRESS = float(os.environ.get("PRESS", 0.0008))  # m that the tool aims below the cloth's top


class Hands:
    """A method that moves is a generator: call it with `yield from`."""

    def __init__(self, task: Task, homes: Reals, yaws: Reals, bases: Reals, strokes: Sequence[float]) -> None:
        self._task, self._homes, self._home_yaws, self._strokes = task, homes, yaws, strokes
        self._fps = task.settings.fps
        self.bases = on_plane(bases)
        # What is commanded.
        self.goals, self.yaws, self.openings = homes.copy(), yaws.copy(), np.ones(len(homes))
        # What is sensed.
        self.cloths: Sequence[Reals] = []
        self.tools = homes.copy()
        self.grips: Sequence[Grip] = []

    def sense(self, cloths: Sequence[Reals], tools: Reals, grips: Sequence["Grip"]) -> None:
        self.cloths, self.tools, self.grips = cloths, tools[:, :3], grips

    def place_of(self, landmark: str, cloth: int = 0) -> complex:
        return complex(on_plane(self.cloths[cloth][self._task.layout.cloths[cloth].landmarks[landmark]]))

    def arms_for(self, *places: complex) -> list[int]:
        """For one place the nearest arm, and for two the arms that need not cross."""
        distances = np.abs(np.array(places)[:, None] - self.bases)
        if len(places) == 1:
            return [int(distances.argmin())]
        return [0, 1] if distances[0, 0] + distances[1, 1] <= distances[0, 1] + distances[1, 0] else [1, 0]

    def wait(self, seconds: float) -> Steps:
        for _ in range(round(seconds * self._fps)):
            yield

    def follow(
        self, path: Callable[[float], Mapping[int, Reals]], seconds: float, turns: Mapping[int, float] | None = None
    ) -> Steps:
        """`path` gives some tools' positions from share 0 to 1, which starts and ends gently. `turns` are in radians."""
        yaws, steps = self.yaws.copy(), max(int(np.ceil(seconds * self._fps)), 1)
        for time in np.arange(1, steps + 1) / steps:
            share = time**2 * (3 - 2 * time)
            for arm, point in path(share).items():
                self.goals[arm] = point
            for arm, turn in (turns or {}).items():
                self.yaws[arm] = yaws[arm] + share * turn
            yield

    def move(
        self,
        ends: Mapping[int, Reals],
        speed: float = _SPEED,
        arch: float = 0,
        turns: Mapping[int, float] | None = None,
    ) -> Steps:
        """Together and straight, or over an arch that is so much higher in its middle."""
        starts = self.goals.copy()
        longest = max(float(np.hypot(np.linalg.norm(end - starts[arm]), 2 * arch)) for arm, end in ends.items())

        def path(share: float) -> dict[int, Reals]:
            # Like a half ellipse, it rises and lands steeply.
            along, rise = ((1 - np.cos(np.pi * share)) / 2, arch * np.sin(np.pi * share)) if arch else (share, 0)
            return {arm: starts[arm] + along * (end - starts[arm]) + (0, 0, rise) for arm, end in ends.items()}

        turning = max(map(abs, (turns or {}).values()), default=0) / _TURNING
        yield from self.follow(path, max(longest / speed, turning, 0.2), turns)

    def shift(self, arms: Sequence[int], way: Sequence[float], speed: float = _SPEED) -> Steps:
        yield from self.move({arm: self.goals[arm] + way for arm in arms}, speed)

    def pinch(self, places: Mapping[int, complex], across: Mapping[int, complex], width: float = _PINCH) -> Steps:
        """Presses both fingers on the cloth, `width` apart along a direction, and draws it up between them.

        It returns whether all of those arms hold something.
        """
        tops = {arm: self._top_at(place, width) for arm, place in places.items()}
        turns = {arm: self._turn_to(arm, across[arm]) for arm in places}
        for arm in places:
            self.openings[arm] = min(width / self._strokes[arm], 1)
        above = {arm: in_space(place, tops[arm] + _HOVER) for arm, place in places.items()}
        yield from self.move(above, arch=max(0.03 - min(self.goals[list(places), 2]) / 4, 0), turns=turns)
        down = {arm: in_space(place, self._bed_at(place, width) - _PRESS) for arm, place in places.items()}
        yield from self.move(down, 0.1)
        yield from self.wait(0.1)
        self.openings[list(places)] = 0
        yield from self.wait(0.6)
        return all(self.grips[arm].cloths for arm in places)

    def release(self, arms: Sequence[int], rise: float = 0.06) -> Steps:
        """Opens, and draws the fingers up out of the cloth."""
        for arm in arms:
            self.openings[arm] = min(0.03 / self._strokes[arm], 1)
        yield from self.wait(0.3)
        yield from self.shift(arms, (0, 0, rise), 0.2)

    def retreat(self, arms: Sequence[int] | None = None) -> Steps:
        """Back to where they began."""
        chosen = range(len(self.goals)) if arms is None else arms
        turns = {arm: self._home_yaws[arm] - self.yaws[arm] for arm in chosen}
        yield from self.move({arm: self._homes[arm] for arm in chosen}, turns=turns)

    def _turn_to(self, arm: int, across: complex) -> float:
        """Either way round will do, so the wrist keeps within a quarter turn of home."""
        from_home = (np.angle(across) - self._home_yaws[arm] + np.pi / 2) % np.pi - np.pi / 2
        return float(self._home_yaws[arm] + from_home - self.yaws[arm])

    def _heights_near(self, place: complex, width: float) -> Reals:
        points = np.concatenate(self.cloths)
        return np.asarray(points[np.abs(on_plane(points) - place) < width, 2])

    def _top_at(self, place: complex, width: float) -> float:
        return float(self._heights_near(place, width).max(initial=0))

    def _bed_at(self, place: complex, width: float) -> float:
        """The top of the lowest layer, which rests half its thickness above the table."""
        heights = self._heights_near(place, width)
        return float(np.clip(2 * heights.min(initial=1), 0, 0.004)) if len(heights) else 0
