"""Episodes of one task in the worlds of one simulation. The environments and the collector are fronts for this."""

import functools
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals, numbers, to_numpy
from sateen._native import Error
from sateen.laundry._table import cloth_points
from sateen.tasks._picker_rig import PickerRig
from sateen.tasks._rig import Observation, Rig
from sateen.tasks._settings import FABRIC_SPREADS
from sateen.tasks._task import Cloths, Draw, Score, Task

Flags = NDArray[np.bool_]


def _scaled(value: Any, factor: float) -> Any:
    """A number, a pair, or the tensions of a curve."""
    if not isinstance(value, list):
        return value * factor
    if all(isinstance(point, list) and not isinstance(point[0], list) for point in value):
        return [[strain, tension * factor] for strain, tension in value]
    return [_scaled(part, factor) for part in value]


def _rig_for(task: Task, worlds: int) -> Rig:
    if task.settings.robot == "pickers":
        return PickerRig(task, worlds)
    from sateen.tasks._arm_rig import ArmRig  # the pickers need no MuJoCo

    return ArmRig(task, worlds)


class Outcome(NamedTuple):
    observation: Observation
    progress: Reals
    success: Flags
    failed: Flags


class Episodes:
    def __init__(self, task: Task, worlds: int) -> None:
        self.task, self.rig = task, _rig_for(task, worlds)
        self.sim = self.rig.sim
        items = task.layout.cloths
        self.firsts = task.layout.firsts
        self.place(np.tile(np.concatenate([item.flat for item in items]), (worlds, 1, 1)), list(range(worlds)))
        self._flat_area = float(to_numpy(self.rig.sensors.covered_area())[0])
        self._fabrics = [self.sim.fabric(0, cloth) for cloth in range(len(items))]
        self._dwell = max(round(task.dwell * task.settings.fps), 1)
        self._streaks = np.zeros(worlds, dtype=int)
        self._refusals = [""] * worlds
        self._jumps = self.sim._jumps.copy()
        self.begun = np.zeros(worlds, dtype=int)  # how many episodes each world has had

    def begin(self, generators: Mapping[int, np.random.Generator]) -> None:
        """Starts an episode in each of these worlds, which depends on its generator alone."""
        if not generators:
            return
        worlds = list(generators)
        # All is drawn even if it is not used, so that one choice does not change the others.
        for cloth, own in enumerate(self._fabrics):
            fabrics = [self._draw_fabric(own, generator) for generator in generators.values()]
            if self.task.settings.randomises("fabric"):
                self.sim.set_fabric(fabrics, worlds, cloth)
        starts = np.array([self._draw_start(generator) for generator in generators.values()])
        self.rig.reset(generators)
        self.place(starts, worlds)
        self.begun[worlds] += 1
        for world in worlds:
            self._refusals[world] = ""

    def place(self, points: Reals, worlds: list[int]) -> None:
        self.sim.set_positions(points + self.rig.origin, worlds)

    def points(self) -> Reals:
        """(worlds, vertices, 3), on the table."""
        return cloth_points(self.sim) - self.rig.origin

    def act(self, actions: Reals, acting: Flags) -> None:
        """A world whose action is not finite fails, with a warning, and the others go on."""
        for world, entry in np.argwhere(~np.isfinite(actions) & acting[:, None])[::-1]:
            self._refusals[world] = f"actions[{world}, {entry}] is {actions[world, entry]}"
        sound = np.isfinite(actions).all(axis=1)
        for world in np.flatnonzero(acting & ~sound):
            warnings.warn(f"{self._refusals[world]}: that world's episode has failed", stacklevel=3)
        space = self.rig.action_space
        self.rig.act(np.clip(actions, space.low, space.high), np.flatnonzero(acting & sound).astype(np.int32))

    def faults(self) -> list[str]:
        """Per world: why its episode has failed, or nothing."""
        return [refusal or fault for refusal, fault in zip(self._refusals, self.rig.faults(), strict=True)]

    def outcome(self, acted: Flags) -> Outcome:
        """After a step or a reset. `acted` has the worlds whose episodes have just taken a step."""
        points = self.points()
        progress, met = self._score(points)
        observation = self.rig.observe(points)
        failed = np.array(self.faults(), dtype=bool)
        met = met & ~observation["holding"].any(axis=1) & ~failed
        # Steps before a reset or a restore are not those that led here.
        self._streaks[self.sim._jumps != self._jumps] = 0
        self._jumps = self.sim._jumps.copy()
        self._streaks[acted] = np.where(met, self._streaks + 1, 0)[acted]
        return Outcome(observation, progress, self._streaks >= self._dwell, failed)

    def _score(self, points: Reals) -> Score:
        """A robot's worlds are judged one by one, as the last bit of a matrix product depends on their number."""
        coverage = functools.cache(self._coverage)

        def score(worlds: slice) -> Score:
            cloths = np.split(points[worlds], self.firsts[1:-1], axis=1)
            return self.task.success(Cloths(cloths, lambda: coverage()[worlds]))

        if self.task.settings.robot == "pickers":
            return score(slice(None))
        progress, met = zip(*(score(slice(world, world + 1)) for world in range(len(points))), strict=True)
        return np.concatenate(progress), np.concatenate(met)

    def _coverage(self) -> Reals:
        return to_numpy(self.rig.sensors.covered_area()).astype(np.float64) / self._flat_area

    def _draw_fabric(self, own: Mapping[str, Any], generator: np.random.Generator) -> dict[str, Any]:
        draws = {key: generator.uniform(-1, 1) for key in FABRIC_SPREADS}
        ranges = self.task.settings.fabric_ranges()
        if ranges is None:
            return {key: _scaled(own[key], FABRIC_SPREADS[key] ** draw) for key, draw in draws.items()}
        return {key: low * (high / low) ** ((1 + draws[key]) / 2) for key, (low, high) in ranges.items()}

    def _draw_start(self, generator: np.random.Generator) -> Reals:
        name = f"{type(self.task).__name__}.start()"
        start = [
            numbers(name, points) for points in self.task.start(Draw(generator, self.task.settings, self.task.lying))
        ]
        shapes = [item.flat.shape for item in self.task.layout.cloths]
        if [points.shape for points in start] != shapes:
            raise Error(f"{name} must return a list with the points of each cloth, of the shapes {shapes}")
        return np.concatenate(start)
