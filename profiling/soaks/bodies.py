"""A limb that bends in a sleeve, drawn from a seed. At the elbow its skin passes through itself."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from examples.mesh import Floats
from examples.variant import Json
from soaks.case import Case, turned
from soaks.loads import any_fabric

FRAMES = 36
HALF_LENGTH = 0.2  # m


def _bent(points: Floats, angle: float) -> Floats:
    """Linear blend skinning, with the upper half fixed."""
    cosine, sine = np.cos(angle), np.sin(angle)
    forearm = points @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
    weights = np.clip(0.5 - points[:, 1:2] / 0.08, 0, 1)
    return np.asarray(points + weights * (forearm - points))


def limb(random: Generator, folder: Path) -> Case:
    """It bends by up to 140 degrees and back while it sways. The sleeve hangs from its upper end."""
    radius, most = random.uniform(0.03, 0.045), np.radians(random.uniform(60, 140))
    radii = np.r_[0.001, np.full(21, radius), 0.001]
    arm = turned(radii, HALF_LENGTH * np.r_[-1.05, np.linspace(-1, 1, 21), 1.05], 14)
    phases = np.sin(np.pi * np.minimum(np.arange(FRAMES + 1) / (FRAMES - 6), 1)) ** 2
    sway = random.uniform(-0.1, 0.1, 3)
    frames = np.array([_bent(arm.points, most * phase) + sway * phase for phase in phases], dtype=np.float32)
    np.save(folder / "limb.npy", frames)

    around, rows = int(random.integers(12, 18)), int(random.integers(12, 18))
    sleeve = turned(np.full(rows, radius + random.uniform(0.004, 0.02)), np.linspace(0.15, -0.15, rows), around)
    cloth: Json = {"mesh": (sleeve.points, sleeve.triangles), "fabric": "own", "grain": [0, 1, 0]}
    cloth["pins"] = [{"vertices": np.arange(around), "body": 0}]
    body: Json = {"shape": "mesh", "mesh": (arm.points, arm.triangles)}
    body["sequence"] = {"vertices": str(folder / "limb.npy"), "fps": 60}
    return Case(
        {"time": {"frames": FRAMES}, "fabrics": {"own": any_fabric(random)}, "cloths": [cloth], "colliders": [body]},
        body=frames.astype(np.float64),
    )
