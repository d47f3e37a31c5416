"""One cloth on a table at z = 0, with two pickers: where it settles, and how it is crumpled."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sateen._arguments import Indices, Reals, to_numpy
from sateen._native import Error
from sateen.pickers import Pickers
from sateen.simulation import Simulation

FPS = 60
# It stands in for air, without which a hung cloth would swing for minutes.
DRAG = 1
_STILL = 0.02  # m/s
_MOST_SETTLING = 3  # s
_LIFT_SPEED = 1.0  # m/s


@dataclass(frozen=True)
class Options:
    """How laundry is simulated, and the folder that keeps the results."""

    cache: str | os.PathLike[str] | None = None
    quality: str = "default"
    device: str = "auto"
    threads: int = 0

    @property
    def folder(self) -> str:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return os.fspath(home / "sateen" if self.cache is None else self.cache)


def vertex_weights(points: Reals, triangles: Indices) -> Reals:
    """Each vertex's share of the area."""
    a, b, c = points[triangles.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    weights: Reals = np.bincount(triangles.ravel(), np.repeat(areas, 3), len(points)).astype(np.float64)
    if not weights.any():
        raise Error("mesh has no area: give a surface")
    return weights / float(weights.sum())


def centred(points: Reals) -> Reals:
    """With the middle of their bounding box over the origin."""
    middle: Reals = (points.min(axis=-2, keepdims=True) + points.max(axis=-2, keepdims=True)) / 2
    middle[..., 2] = 0
    return points - middle


def cloth_points(sim: Simulation) -> Reals:
    """A copy on the host, as (worlds, vertices, 3)."""
    return to_numpy(sim.positions).astype(np.float64).reshape(len(sim), -1, 3)


def settled(sim: Simulation) -> Reals:
    """Each world as it is when it first lies still, which does not depend on the others."""
    points = cloth_points(sim)
    moving = np.ones(len(sim), dtype=bool)
    for _ in range(4 * _MOST_SETTLING):
        sim.step(FPS // 4)
        points[moving] = cloth_points(sim)[moving]
        speeds = np.linalg.norm(to_numpy(sim.velocities), axis=1).reshape(len(sim), -1)
        moving &= np.quantile(speeds, 0.98, axis=1) > _STILL
        if not moving.any():
            break
    for status in sim.status[sim.status != "ok"][:1]:
        raise Error(f'the cloth failed as "{status}" while it settled; check mesh, size and fabric')
    return centred(points)


@dataclass(frozen=True, eq=False)
class Table:
    cloth: Mapping[str, Any]
    """Its entry in a scene whose up is z."""
    fabrics: Mapping[str, Any]
    """Those that the entry names."""
    points: Reals
    """Of its mesh."""
    triangles: Indices
    size: float
    """m: its length, along y."""
    options: Options

    @cached_property
    def weights(self) -> Reals:
        """Each vertex's share of the area."""
        return vertex_weights(self.points, self.triangles)

    @cached_property
    def picker_radius(self) -> float:
        """Wherever it meets the cloth, a picker then has a vertex in reach, yet holds too few to twist it."""
        edges = np.linalg.norm(self.points[self.triangles] - self.points[np.roll(self.triangles, 1, axis=1)], axis=2)
        return max(0.02 * self.size, 0.7 * float(np.median(edges)))

    def simulate(self, worlds: int, props: Sequence[Mapping[str, Any]] = ()) -> tuple[Simulation, Pickers]:
        picker = {"name": "picker", "shape": "sphere", "radius": self.picker_radius, "solid": False}
        homes = self.size * np.array([[-0.5, 0, 0.35], [0.5, 0, 0.35]])
        scene = {
            "up": "z",
            "time": {"fps": FPS},
            "solver": {"quality": self.options.quality, "drag": DRAG},
            "fabrics": self.fabrics,
            "cloths": [self.cloth],
            "colliders": [
                {"name": "table", "shape": "plane", "friction": 0.8},
                *({**picker, "translate": home} for home in homes),
                *props,
            ],
        }
        sim = Simulation([scene] * worlds, self.options.device, self.options.threads)
        return sim, Pickers(sim, "picker", margin=0)

    def crumple(self, flat: Reals, count: int) -> Reals:
        """Each is lifted by a random vertex, drawn aside and dropped."""
        sim, pickers = self.simulate(count)
        sim.set_positions(np.tile(flat, (count, 1)))
        generators = [np.random.default_rng(index) for index in range(count)]
        grips = flat[[generator.choice(len(flat), p=self.weights) for generator in generators]]
        ends = self.size * np.array([each.uniform([-0.3, -0.3, 0.7], [0.3, 0.3, 1.1]) for each in generators])
        first = np.arange(0, len(pickers), 2)
        sim.place_colliders(grips, pickers.colliders[first])
        pickers.grab(first)
        frames = round(FPS * (0.5 + self.size / _LIFT_SPEED))
        for share in np.linspace(0, 1, frames + 1)[1:]:
            pickers.move(grips + (ends - grips) * share**2 * (3 - 2 * share), first)
            sim.step()
        pickers.release()
        return settled(sim)
