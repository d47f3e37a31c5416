"""Whether a run counts, and its error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from examples.mesh import Floats
from peers import measures
from peers.problem import Problem


@dataclass(frozen=True)
class Yardstick:
    name: str
    unit: str
    measure: Callable[[Problem, Floats], float]
    scale: float  # from the measure to the unit

    def error(self, problem: Problem, frames: Floats) -> float:
        return self.scale * self.measure(problem, frames)


HANG = Yardstick("error of the growth", "%", measures.hang_error, 100)
FLAP = Yardstick("error of the centre of mass", "mm", measures.flap_error, 1000)


def yardstick_and_limit(case: str, converged: Floats) -> tuple[Yardstick, float]:
    """A scene without an exact answer is held to a converged run as closely as the flap is to its rope."""
    distance = Yardstick("mean distance from a converged run", "mm", partial(measures.distance_to, converged), 1000)
    return {"hang": (HANG, 2.0), "flap": (FLAP, 10.0)}.get(case, (distance, 10.0))


def judge(problem: Problem, frames: Floats) -> tuple[str, dict[str, float]]:
    """The status of a run that reached its last frame, and the figures behind it."""
    figures = {
        "stretch": measures.worst_stretch(problem, frames),
        "pin_error": measures.pin_error(problem, frames),
        "collider_depth": measures.collider_depth(problem, frames),
    }
    if problem.self_contact:
        figures["crossed_frames"] = measures.crossed_frames(problem, frames)
        figures["touching_frames"] = measures.touching_frames(problem, frames)
    faults = {
        "crossed": figures.get("crossed_frames", 0) > 0,
        "entered a collider": figures["collider_depth"] > problem.fabric.thickness,
        "left its pins": figures["pin_error"] > problem.fabric.thickness,
        "never touched itself": figures.get("touching_frames") == 0 and problem.body is None,
    }
    return next((fault for fault, found in faults.items() if found), "ok"), figures
