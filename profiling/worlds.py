"""Folds a towel of 1,024 vertices once in each of many worlds, and prints the time and the memory that it takes.

Each count runs in a process of its own. The exit code is 1 if a world fails, is not folded, or has a crossing.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import ipctk
import numpy as np

import sateen

SIDE = 32
SIZE = 0.62
FOLDING, FRAMES = 0.4, 30  # s, and frames in all


def towel(density: float) -> dict[str, object]:
    """One edge swings over to the other, a little short of a half circle so that nothing is pulled taut."""
    angles = np.linspace(0, np.pi, 9)
    keys = [
        {"time": FOLDING * a / np.pi, "translate": [0.47 * SIZE * (1 - np.cos(a)), 0.3 * SIZE * np.sin(a) + a / 500, 0]}
        for a in angles
    ]
    cloth = {
        "sheet": {"size": SIZE, "spacing": SIZE / (SIDE - 1)},
        "fabric": "towel",
        "translate": [0, 0.0005, 0],
        "pins": [
            {"vertices": range(SIDE), "motion": keys, "release": FOLDING},
            {"vertices": [SIDE**2 - SIDE, SIDE**2 - 1]},
        ],
    }
    return {
        "solver": {"quality": "draft", "drag": 5},
        "fabrics": {"towel": {"density": density}},
        "cloths": [cloth],
        "colliders": [{"shape": "plane"}],
    }


def measure(count: int, device: str, threads: int) -> bool:
    start = time.process_time()
    sim = sateen.Simulation([towel(0.2 + 0.002 * (world % 50)) for world in range(count)], device, threads)
    sim.step(FRAMES)
    seconds = time.process_time() - start
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    positions = sateen.to_numpy(sim.positions).reshape(count, -1, 3)
    folded = int((np.ptp(positions[..., 0], axis=1) < 0.65 * SIZE).sum())
    faces = sim.triangles[: sim.triangle_offsets[1]]
    mesh = ipctk.CollisionMesh(positions[0], ipctk.edges(faces), faces)
    crossed = sum(ipctk.has_intersections(mesh, points) for points in positions)
    print(
        f"{count} worlds on {sim.device}: {seconds:.0f} s of CPU, {memory:.0f} MiB, {folded} folded, {crossed} crossed"
    )
    return bool((sim.status == "ok").all()) and folded == count and crossed == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[100, 1024])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", type=int, default=0)
    options = parser.parse_args()
    sound = True
    for count in options.counts:
        with ProcessPoolExecutor(1) as process:
            sound &= process.submit(measure, count, options.device, options.threads).result()
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
