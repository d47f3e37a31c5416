"""A scene as a peer needs it: Sateen's own mesh, and every default filled in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from examples.mesh import Floats, Indices, Mesh
from examples.motion import turned
from examples.result import Result
from examples.variant import Json


@dataclass(frozen=True)
class Fabric:
    """In a scene's units. It is the same along warp and weft, and its Poisson ratio is 0."""

    density: float
    stretch: float
    shear: float
    bending: float
    thickness: float
    friction: float
    damping: float
    drag: float


@dataclass(frozen=True)
class Problem:
    """One cloth, at rest as it is placed, with y up. Its colliders stand still: planes, spheres, or one body."""

    mesh: Mesh
    fabric: Fabric
    pins: list[Json]
    colliders: list[Json]
    gravity: Floats
    fps: float
    frames: int
    self_contact: bool
    body: Mesh | None = None

    def masses(self) -> Floats:
        return self.mesh.vertex_areas() * self.fabric.density

    def spacing(self) -> float:
        return float(np.sqrt(2 * self.mesh.vertex_areas().sum() / len(self.mesh.triangles)))

    def pattern(self) -> Floats:
        """Each vertex along the yarns, so that the triangles run anticlockwise."""
        return np.asarray(self.mesh.points[:, [0, 2]] * [1, -np.sign(self.mesh.normals()[0, 1])])

    def pinned(self) -> Indices:
        return np.array([vertex for pin in self.pins for vertex in pin["vertices"]], dtype=np.int64)

    def pins_move(self) -> bool:
        return any(pin.get("motion") for pin in self.pins)

    def pin_path(self, substeps: int) -> Floats:
        """Where the pinned vertices are as each substep ends: (frames x substeps, pinned, 3)."""
        times = np.arange(1, self.frames * substeps + 1) / (self.fps * substeps)
        paths = [np.stack([_pin_at(pin, self.mesh.points, time) for time in times]) for pin in self.pins]
        return np.concatenate(paths, axis=1)


def _key_at(keys: list[Json], name: str, time: float) -> Floats:
    values = np.array([key.get(name, [0, 0, 0]) for key in keys])
    return np.array([np.interp(time, [key["time"] for key in keys], axis) for axis in values.T])


def _pin_at(pin: Json, points: Floats, time: float) -> Floats:
    start, keys = points[pin["vertices"]], pin.get("motion") or [{"time": 0}]
    pivot = np.array(pin.get("pivot", start.mean(axis=0)))
    return np.asarray(pivot + turned(start - pivot, _key_at(keys, "rotate", time)) + _key_at(keys, "translate", time))


def _read_body(folder: Path, colliders: list[Json]) -> Mesh | None:
    file = next((collider["mesh"] for collider in colliders if collider["shape"] == "mesh"), None)
    if file is None:
        return None
    rows = [line.split() for line in (folder / file).read_text().splitlines() if line]
    points = np.array([row[1:] for row in rows if row[0] == "v"], dtype=np.float64)
    return Mesh(points, np.array([row[1:] for row in rows if row[0] == "f"], dtype=np.int64) - 1)


def read_problem(folder: Path) -> Problem:
    """From the result of a Sateen run."""
    result = Result(folder)
    (cloth,) = result.cloths
    return Problem(
        mesh=cloth.start,
        fabric=Fabric(**{name: float(np.ravel(cloth.fabric[name])[0]) for name in Fabric.__annotations__}),
        pins=cloth.entry.get("pins", []),
        colliders=result.scene.get("colliders", []),
        gravity=result.gravity,
        fps=result.fps,
        frames=result.scene["time"]["frames"],
        self_contact=result.scene["solver"]["self_contact"] != "off",
        body=_read_body(folder, result.scene.get("colliders", [])),
    )
