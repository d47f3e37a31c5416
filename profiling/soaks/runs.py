"""One run of the soak: its scene, what Sateen says of it, and what the judge does."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import ipctk
import numpy as np
from numpy.random import Generator

import sateen
from examples.catalogue import EXAMPLES
from examples.mesh import Floats, Mesh
from examples.variant import Variant
from soaks import bodies, loads
from soaks.case import Case, surface_of
from soaks.judge import Judge, pinching_frames, posed


def example(random: Generator) -> Case:
    """One of the example scenes, small and jittered."""
    name = list(EXAMPLES)[random.integers(len(EXAMPLES))]
    scene = EXAMPLES[name].build(Variant(small=True, seed=int(random.integers(2**31))))
    for cloth in scene["cloths"]:
        if "mesh" in cloth:
            cloth["mesh"] = (cloth["mesh"].points, cloth["mesh"].triangles)
    return Case(scene)


KINDS: dict[str, Callable[[Generator, Path], Case]] = {
    "drop": lambda random, _: loads.drop(random),
    "press": lambda random, _: loads.press(random),
    "grip": lambda random, _: loads.grip(random),
    "limb": bodies.limb,
    "example": lambda random, _: example(random),
}


@dataclass(frozen=True)
class Outcome:
    kind: str
    seed: int
    status: str
    crossed: list[int]  # the frames in which the judge found a crossing
    warnings: list[str]


def crossed_frames(case: Case, sim: sateen.Simulation) -> list[int]:
    def cloth() -> Floats:
        return sateen.to_numpy(sim.positions).astype(np.float64)

    step = case.driver(sim)
    surfaces = [surface_of(collider) for collider in [*case.scene.get("colliders", []), *case.added]]
    judge = Judge(Mesh(cloth(), sim.triangles.astype(np.int64)), surfaces)
    excused = set() if case.body is None else pinching_frames(surfaces[0], case.body)
    crossed = []
    for frame in range(1, case.scene["time"]["frames"] + 1):
        step()
        if sim.stopped[0]:
            break
        if case.body is None:
            obstacles = [posed(each.points, pose) for each, pose in zip(surfaces, sim.collider_poses, strict=True)]
        else:
            obstacles = [] if frame in excused else [case.body[frame]]
        if judge.finds_crossing(cloth(), obstacles):
            crossed.append(frame)
    return crossed


def run(kind: str, seed: int, device: str) -> Outcome:
    ipctk.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        case = KINDS[kind](np.random.default_rng(seed), Path(folder))
        sim = sateen.Simulation(case.scene, device, threads=1)
        crossed = crossed_frames(case, sim)
    return Outcome(kind, seed, str(sim.status[0]), crossed, sim.warnings[0])
