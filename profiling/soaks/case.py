"""A scene of the soak, and the surfaces that its cloth must not cross."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

import sateen
from examples.mesh import Floats, Indices, Mesh, cut, grid_quads
from examples.variant import Json

FACETS = 24  # round a sphere, a capsule or a cylinder
FLOOR = 20  # m: half the side of a plane
_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

# Joins a simulation, and returns what takes it through one frame.
Driver = Callable[[sateen.Simulation], Callable[[], None]]


@dataclass(frozen=True)
class Case:
    scene: Json
    driver: Driver = lambda sim: sim.step
    added: list[Json] = field(default_factory=list)  # the colliders that the driver brings
    body: Floats | None = None  # the frames of its only collider, if that deforms


def rings(count: int, around: int) -> Indices:
    """The triangles between rings of vertices."""
    table = np.arange(count * around).reshape(count, around)
    quads = grid_quads(np.hstack([table, table[:, :1]]))
    return cut(quads, [index % 2 == 0 for index in range(len(quads))])


def turned(radii: Floats, heights: Floats, around: int = FACETS) -> Mesh:
    """A profile, turned about y."""
    angles = np.linspace(0, 2 * np.pi, around, endpoint=False)
    points = np.broadcast_arrays(radii[:, None] * np.sin(angles), heights[:, None], radii[:, None] * np.cos(angles))
    return Mesh(np.stack(points, axis=-1).reshape(-1, 3), rings(len(radii), around))


def _box(size: Floats) -> Mesh:
    corners = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
    return Mesh(corners * size, cut(_SIDES, [False] * len(_SIDES)))


def surface_of(collider: Json) -> Mesh:
    """In its own frame. A round shape has facets that lie inside it, and a plane faces y."""
    shape = collider["shape"]
    if shape == "mesh":
        return Mesh(*collider["mesh"])
    if shape == "box":
        return _box(np.array(collider["size"]))
    if shape == "plane":
        slab = _box(np.array([2 * FLOOR, 1, 2 * FLOOR]))
        return Mesh(slab.points - [0, 0.5, 0], slab.triangles)
    radius, half = collider["radius"], collider.get("length", 0) / 2
    if shape == "cylinder":
        return turned(radius * np.array([1e-3, 1, 1, 1e-3]), half * np.array([-1.0, -1, 1, 1]))
    latitudes = np.linspace(-1.57, 1.57, FACETS // 2)
    return turned(radius * np.cos(latitudes), radius * np.sin(latitudes) + half * np.sign(latitudes))
