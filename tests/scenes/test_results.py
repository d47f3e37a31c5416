"""The small version of each scene shows what it must, with default settings."""

import numpy as np
import pytest

from examples.catalogue import EXAMPLES
from examples.crossings import crossed_frames


@pytest.mark.parametrize("name", EXAMPLES)
def test_scene_shows_what_it_must(run, name):
    result = run(name)
    assert result.report["status"] == "ok"
    assert result.report["frames"] == result.scene["time"]["frames"]
    assert result.report["conflicts"]["frames"] == 0
    assert crossed_frames(result) == []
    assert [str(figure) for figure in EXAMPLES[name].measure(result) if not figure.holds()] == []


@pytest.mark.parametrize("turn", [3.4, 3.7, 4.1])
def test_a_resting_stack_does_not_hum(run, turn):
    # An overhanging corner may still sway. Layers that hum bounce on each other, with accelerations near gravity's.
    result = run("stack", *(f"cloths.{layer}.rotate=[0,{turn * layer},0]" for layer in range(10)))
    placed = result.frames[0][:, [0, 2]]
    half_side = np.abs(placed[: len(placed) // 10]).max()
    in_the_pile = np.linalg.norm(placed, axis=1) < half_side
    assert in_the_pile.sum() > 100
    accelerations = np.diff(result.frames[-15:, in_the_pile], 2, axis=0) * result.fps**2
    assert np.abs(accelerations).max() < 0.005 * 9.81


@pytest.mark.parametrize("name", ["stack", "level_patch", "slope_slide", "throw"])
def test_measure_notices_cloth_that_ignores_cloth(run, name):
    result = run(name, "solver.self_contact=off")
    assert not all(figure.holds() for figure in EXAMPLES[name].measure(result))


def test_measure_notices_a_pinch_without_friction(run):
    slip, *_ = EXAMPLES["towel_slow"].measure(run("towel_slow", "fabrics.terry.friction=0", "time.frames=20"))
    assert not slip.holds()
