"""The scene that the tasks share: a cloth on a table at z = 0, and two pickers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen._arguments import Indices, Reals, to_numpy
from sateen._native import Error
from sateen._scenes import read_scene
from sateen.pickers import Pickers
from sateen.simulation import Simulation
from sateen.tasks._settings import Settings

FPS = 60
_TOWEL = {"sheet": {"size": [0.3, 0.4], "spacing": 0.02}}
# A longer cloth is in other units than metres.
_LONGEST = 5.0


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


def _laid_down(points: Reals, weights: Reals) -> Reals:
    """Turned so that its thinnest direction is z, and the longest of its own axes is y."""
    normal = np.linalg.eigh(np.cov(points.T, aweights=weights))[1][:, 0]
    normal *= np.sign(normal[np.abs(normal).argmax()])
    axes = np.delete(np.eye(3) - np.outer(normal, normal), np.abs(normal).argmax(), axis=0)
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    along = axes[np.ptp(points @ axes.T, axis=0).argmax()]
    return centred(points @ np.column_stack([np.cross(along, normal), along, normal]))


class Table:
    """A cloth of any mesh, laid just above the table in its rest shape."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._fabric = {"base": settings.fabric} if isinstance(settings.fabric, str) else settings.fabric
        cloth = _TOWEL if settings.mesh is None else {"mesh": settings.mesh}
        given = read_scene("mesh and fabric", {"up": "z", "fabrics": {"fabric": self._fabric}, "cloths": [cloth]})
        # Vertices that are in no triangle would roll about on their own.
        used, corners = np.unique(given.triangles(), return_inverse=True)
        self.triangles: Indices = corners.reshape(-1, 3).astype(np.int32)
        self.weights = vertex_weights(given.points()[used], self.triangles)
        points = _laid_down(given.points()[used], self.weights)
        length = float(np.ptp(points[:, 1]))
        self.size = length if settings.size is None else float(settings.size)
        if settings.size is None and length > _LONGEST:
            raise Error(f"mesh is {length:.3g} m long: give size, the length in metres that it should have")
        # Rounded, as the cache's key must not hang on the last bit of an eigenvector.
        self.points = np.round((points - [0, 0, points[:, 2].min()]) * (self.size / length), 7) + 0.0
        edges = np.linalg.norm(self.points[self.triangles] - self.points[np.roll(self.triangles, 1, axis=1)], axis=2)
        # Wherever it meets the cloth, a picker then has a vertex in reach, yet holds too few to twist it.
        self.picker_radius = max(0.02 * self.size, 0.7 * float(np.median(edges)))
        self.homes: Reals = self.size * np.array([[-0.5, 0, 0.35], [0.5, 0, 0.35]])

    def scene(self, props: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
        picker = {"name": "picker", "shape": "sphere", "radius": self.picker_radius, "solid": False}
        return {
            "up": "z",
            "time": {"fps": FPS},
            # The drag stands in for air, without which a hung cloth would swing for minutes.
            "solver": {"quality": self.settings.quality, "drag": 1},
            "fabrics": {"fabric": self._fabric},
            "cloths": [{"mesh": (self.points, self.triangles), "fabric": "fabric", "translate": [0, 0, 0.01]}],
            "colliders": [
                {"name": "table", "shape": "plane", "friction": 0.8},
                *({**picker, "translate": home} for home in self.homes),
                *props,
            ],
        }

    def simulate(self, worlds: int, props: Sequence[dict[str, Any]] = ()) -> tuple[Simulation, Pickers]:
        sim = Simulation([self.scene(props)] * worlds, self.settings.device, self.settings.threads)
        return sim, Pickers(sim, "picker", margin=0)


def cloth_points(sim: Simulation) -> Reals:
    """A copy on the host, as (worlds, vertices, 3)."""
    return to_numpy(sim.positions).astype(np.float64).reshape(len(sim), -1, 3)
