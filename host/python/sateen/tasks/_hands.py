"""What an expert's script sees and does. Arms count from 0, and a place is x + iy on the table."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals
from sateen.tasks._task import Steps, Task, in_space, on_plane
from sateen.tasks.measures import unit

if TYPE_CHECKING:
    from sateen.robots import Grip

_SPEED = 0.4  # m/s, in the mean
_QUICKEST = 0.2  # s for a move
_TURNING = 2.5  # rad/s
_MOST_TWIST = 2.5  # rad from home
_HOVER = 0.04  # m above the cloth
_PINCH = 0.07  # m between the fingers as they come down
_TRIED = 0.015  # m, by which a pinch lifts what it has
_TRIES, _RETRY = 3, 0.01  # pinches, and m between them
_PRESSED = -0.002  # m above the table that a pinch aims at; ALOHA's servos then press each finger with 15 N
_FOLDING = 0.25  # m/s
_LAID = 0.01  # m above the table at which a fold is let go
_OVER = 0.025  # m above the table at which a fold first lands
_MOST_PULL = 0.05  # m


def _mirrored(places: Any, crease: Any, way: Any) -> Any:
    return crease + way**2 * np.conj(places - crease)


def _pairs_across(points: Any, grips: Any, grip: int, crease: complex, way: complex) -> tuple[Any, Any]:
    """The vertices that one grip carries well over a crease, and those on which they should come to lie."""
    beyond = ((points - crease) / way).imag / ((grips[grip] - crease) / way).imag
    over = np.flatnonzero((beyond > 0.25) & (np.abs(points[:, None] - grips).argmin(axis=1) == grip))
    images = _mirrored(points[over], crease, way)
    return over, np.array([np.abs(points - image).argmin() for image in images], dtype=int)


class Hands:
    """A method that moves is a generator: call it with `yield from`."""

    def __init__(self, task: Task, homes: Reals, yaws: Reals, bases: Reals, strokes: Sequence[float]) -> None:
        self._task, self._homes, self._home_yaws, self._strokes = task, homes, yaws, strokes
        self._fps = task.settings.fps
        self.bases = on_plane(bases)
        # What is commanded.
        self.goals, self.yaws, self.openings = homes.copy(), yaws.copy(), np.ones(len(homes))
        self.leans = np.zeros(len(homes), dtype=complex)
        self._leaving: dict[int, Reals] = {}
        # What is sensed.
        self.cloths: Sequence[Reals] = []
        self.tools = homes.copy()
        self.grips: Sequence[Grip] = []

    def sense(self, cloths: Sequence[Reals], tools: Reals, grips: Sequence["Grip"]) -> None:
        self.cloths, self.tools, self.grips = cloths, tools[:, :3], grips

    def place_of(self, landmark: str, cloth: int = 0) -> complex:
        return complex(on_plane(self.cloths[cloth][self._task.layout.cloths[cloth].landmarks[landmark]]))

    def places_of(self, landmarks: Sequence[str], cloth: int = 0) -> NDArray[np.complex128]:
        return np.array([self.place_of(landmark, cloth) for landmark in landmarks])

    def middle_along(self, way: complex) -> complex:
        """A place half way between the cloths' two ends, that way."""
        lengths = (on_plane(np.concatenate(self.cloths)) / way).real
        return complex(way * (lengths.min() + lengths.max()) / 2)

    def arms_for(self, *places: complex) -> list[int]:
        """For one place the nearest arm, and for two the arms that need not cross."""
        distances = np.abs(np.array(places)[:, None] - self.bases)
        if len(places) == 1:
            return [int(distances.argmin())]
        return [0, 1] if distances[0, 0] + distances[1, 1] <= distances[0, 1] + distances[1, 0] else [1, 0]

    def wait(self, seconds: float) -> Steps:
        for _ in range(round(seconds * self._fps)):
            yield from self._step()

    def move(
        self,
        ends: Mapping[int, Reals],
        speed: float = _SPEED,
        arch: float = 0,
        turns: Mapping[int, float] | None = None,
        leans: Mapping[int, complex] | None = None,
    ) -> Steps:
        """Together and straight, or over an arch that is so much higher in its middle. It starts and ends gently.

        On the way, wrists turn by some radians, and hands come to lean as `leans` has it, or else to stand upright.
        """
        arms, turns, leans = list(ends), turns or {}, leans or {}
        if not arms:
            return
        starts, yaws, tilts = self.goals[arms], self.yaws[arms], self.leans[arms]
        ways, twists = np.array(list(ends.values())) - starts, np.array([turns.get(arm, 0) for arm in arms])
        tips = np.array([leans.get(arm, 0) for arm in arms]) - tilts
        seconds = max(
            np.hypot(np.linalg.norm(ways, axis=1), 2 * arch).max() / speed, np.abs([twists, tips]).max() / _TURNING
        )
        steps = int(np.ceil(max(seconds, _QUICKEST) * self._fps))
        self._leaving = {arm: goal for arm, goal in self._leaving.items() if arm not in ends}
        for time in np.arange(1, steps + 1) / steps:
            share = time**2 * (3 - 2 * time)
            # As half an ellipse, an arch rises and lands steeply.
            along = (1 - np.cos(np.pi * share)) / 2 if arch else share
            self.goals[arms] = starts + along * ways + (0, 0, arch * np.sin(np.pi * share))
            self.yaws[arms], self.leans[arms] = yaws + share * twists, tilts + along * tips
            yield from self._step()

    def shift(self, arms: Sequence[int], way: Sequence[float], speed: float = _SPEED) -> Steps:
        yield from self.move({arm: self.goals[arm] + way for arm in arms}, speed)

    def pinch(
        self, places: Mapping[int, complex], across: Sequence[complex], width: float = _PINCH, depth: float = 0
    ) -> Steps:
        """Presses both fingers on the cloth, `width` apart along a way, and draws it up between them.

        It returns whether all of those arms hold something.
        """
        arms, points = list(places), np.concatenate(self.cloths)
        heights = {arm: points[np.abs(on_plane(points) - place) < width, 2] for arm, place in places.items()}
        self._open(arms, width)
        above = {arm: in_space(place, heights[arm].max(initial=0) + _HOVER) for arm, place in places.items()}
        turns = {arm: self._turn_to(arm, way) for arm, way in zip(arms, across, strict=True)}
        yield from self.move(above, arch=max(0.03 - min(self.goals[arms, 2]) / 4, 0), turns=turns)
        yield from self.move({arm: in_space(place, depth + _PRESSED) for arm, place in places.items()}, 0.1)
        yield from self.wait(0.1)
        self.openings[arms] = 0
        yield from self.wait(0.3)
        # While the fingers press on the table, friction takes up their force.
        yield from self.shift(arms, (0, 0, _TRIED), 0.1)
        yield from self.wait(0.1)
        return all(self.grips[arm].cloths for arm in arms)

    def take(self, places: Mapping[int, complex], across: Any, inwards: Any) -> Steps:
        """Pinches, and where that misses, tries again a little farther `inwards`."""
        ways = {arm: (way, step) for arm, way, step in zip(places, across, inwards, strict=True)}
        for _ in range(_TRIES):
            if (yield from self.pinch(places, [ways[arm][0] for arm in places])):
                return
            places = {arm: place + _RETRY * ways[arm][1] for arm, place in places.items() if not self.grips[arm].cloths}

    def release(self, arms: Sequence[int], rise: float = 0.06) -> Steps:
        """Opens, and draws the fingers up out of the cloth."""
        self._open(arms, _PINCH)
        yield from self.wait(0.3)
        # A hand that leans backs out along itself, or it would turn the cloth's edge back.
        leans = {arm: self.leans[arm] for arm in arms}
        ways = {arm: in_space(np.sin(abs(lean)) * unit(lean), np.cos(abs(lean))) for arm, lean in leans.items()}
        yield from self.move({arm: self.goals[arm] + rise * ways[arm] for arm in arms}, 0.2, leans=leans)

    def fold(
        self, places: Any, creases: Any, ways: Any, arch: float = 0.2, lean: float = 0.3, landing: float = 0.8
    ) -> Steps:
        """Takes one or two places by an edge, and lays each over a crease, which runs through a place along a way.

        Places should be about 2 cm from the edge. One finger then comes down just off it, and the other drags all the
        layers against that; a pleat would double back. `arch` and `landing` are shares of the span.
        """
        places, creases, ways = np.broadcast_arrays(places, creases, ways)
        arms, before = self.arms_for(*places), on_plane(np.concatenate(self.cloths))
        pairs = [_pairs_across(before, places, k, creases[k], unit(ways[k])) for k in range(len(arms))]
        spans = _mirrored(places, creases, ways / np.abs(ways)) - places
        yield from self.take(dict(zip(arms, places, strict=True)), spans, spans / np.abs(spans))
        ends = in_space(places + landing * spans, _OVER)
        leans = dict(zip(arms, lean * spans / np.abs(spans), strict=True))
        yield from self.move(dict(zip(arms, ends, strict=True)), _FOLDING, arch * np.abs(spans).max(), leans=leans)
        # The crease and the pleat take up cloth. Only a pull can correct for that, so it has landed short.
        for height in (_OVER, _LAID):
            now = on_plane(np.concatenate(self.cloths))
            misses = np.array([(now[under] - now[over]).mean() if len(over) else 0 for over, under in pairs])
            ends = in_space(
                on_plane(self.goals[arms]) + misses * np.minimum(1, _MOST_PULL / (np.abs(misses) + 1e-9)), height
            )
            yield from self.move(dict(zip(arms, ends, strict=True)), _FOLDING / 2, leans=leans)
        yield from self.release(arms)

    def retreat(self, arms: Sequence[int] | None = None) -> Steps:
        """Back to where they began."""
        chosen = list(range(len(self.goals)) if arms is None else arms)
        turns = {arm: self._home_yaws[arm] - self.yaws[arm] for arm in chosen}
        yield from self.move({arm: self._homes[arm] for arm in chosen}, turns=turns)

    def twist(self, turns: Mapping[int, float]) -> dict[int, float]:
        """As much of those turns as the wrists can take."""
        from_home = self.yaws - self._home_yaws
        return {
            arm: float(np.clip(from_home[arm] + turn, -_MOST_TWIST, _MOST_TWIST) - from_home[arm])
            for arm, turn in turns.items()
        }

    def dismiss(self, arm: int) -> None:
        """It gets out of the way while the next moves go on, and leaves its half of the table to the other arm."""
        self._leaving[arm] = self._homes[arm] * 1.3 + (0, 0.25, 0)

    def _step(self) -> Steps:
        for arm, goal in self._leaving.items():
            way = goal - self.goals[arm]
            self.goals[arm] += way * min(1, _SPEED / self._fps / (np.linalg.norm(way) + 1e-9))
        yield

    def _open(self, arms: Sequence[int], width: float) -> None:
        for arm in arms:
            self.openings[arm] = min(width / self._strokes[arm], 1)

    def _turn_to(self, arm: int, across: complex) -> float:
        """Either way round will do, so the wrist keeps within a quarter turn of home."""
        from_home = (np.angle(across) - self._home_yaws[arm] + np.pi / 2) % np.pi - np.pi / 2
        return float(self._home_yaws[arm] + from_home - self.yaws[arm])
