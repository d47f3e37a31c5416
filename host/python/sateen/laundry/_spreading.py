"""Lays a garment that was sewn round a body flat on a table, with no crossing on the way."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen.laundry._table import FPS, Options, cloth_points, vertex_weights
from sateen.simulation import Simulation

_GRAVITY = 9.81
_DENSITY = 0.3
# Slippery, so that no wrinkle stays, and stiff enough to push wrinkles out.
_STAND_IN = {"density": _DENSITY, "stretch": 400, "shear": 100, "friction": 0}
_BENDING_LENGTH = 0.7  # edges
_GUIDING_RATE = 20  # rad/s, of the springs that draw it to where its pattern lies
_STRONGEST_PULL = 5  # g
# Seconds, and at their end the share of that guide, of a spreading pull away from the middle, and of gravity.
_PROGRAMME = np.array([[0, 1, 0, 0], [0.8, 1, 0.3, 0], [1.6, 0.02, 0.5, 3], [2.4, 0, 0.3, 3], [2.8, 0, 0, 2]])


def _pulls(points: Reals, guide: Reals, shares: Reals) -> Reals:
    """m/s² on each vertex."""
    guided, spreading, gravity = shares
    pulls = _GUIDING_RATE**2 * (guide - points) * [1, 1, 0]
    pulls /= np.maximum(np.linalg.norm(pulls, axis=1, keepdims=True) / (_STRONGEST_PULL * _GRAVITY), 1)
    away = (points - points.mean(axis=0)) * [1, 1, 0]
    away /= np.linalg.norm(away, axis=1).max()
    return np.asarray(guided * pulls + _GRAVITY * (spreading * away - [0, 0, gravity]))


def spread(
    cloth: Mapping[str, Any], points: Reals, triangles: Indices, guide: Reals, thickness: float, options: Options
) -> Reals:
    """`points` are those of the cloth's mesh, above z = 0. It lands as near to the guide's x and y as it can."""
    a, b, c = points[triangles.T]
    masses = _DENSITY * np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 * vertex_weights(points, triangles)
    edge = float(np.median(np.linalg.norm(b - a, axis=1)))
    stand_in = {**_STAND_IN, "thickness": thickness, "bending": _DENSITY * _GRAVITY * (_BENDING_LENGTH * edge) ** 3}
    scene = {
        "up": "z",
        "gravity": [0, 0, 0],
        "time": {"fps": FPS},
        "solver": {"substeps": 6, "drag": 10, "speed_limit": 1},
        "fabrics": {"stand_in": stand_in},
        "cloths": [{**cloth, "fabric": "stand_in", "panels": {}}],
        "colliders": [{"shape": "plane", "friction": 0}],
    }
    sim = Simulation(scene, options.device, options.threads)
    for time in np.arange(0, _PROGRAMME[-1, 0], 1 / FPS):
        shares = np.array([np.interp(time, _PROGRAMME[:, 0], column) for column in _PROGRAMME.T[1:]])
        sim.set_forces(masses[:, None] * _pulls(cloth_points(sim)[0], guide, shares))
        sim.step()
    if sim.stopped[0] or sim.findings.crossings[0]:
        raise Error(f'it failed as "{sim.status[0]}" while it was spread out; try a finer resolution')
    spread_out: Reals = cloth_points(sim)[0]
    return spread_out
