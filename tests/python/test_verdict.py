"""Python, the tasks and their recordings get the verdict that a run does."""

import subprocess
import sys

import gymnasium
import h5py
import numpy as np
import pytest

from sateen.tasks import record
from sateen.tasks._picker_hands import PickerHands
from small_scenes import VERTICES, lying, picker, simulate
from soaks.case import Case
from soaks.runs import crossed_frames


def test_a_world_that_crossed_goes_on_and_stays_failed_until_a_reset():
    sim = simulate(*[lying(picker("hand", [0, 0, 0]))] * 2)
    sim.attach(np.arange(VERTICES), "hand")
    sim.move_colliders([0, 0, -0.0035], 1)
    sim.step()
    assert sim.status.tolist() == ["crossed_collider", "ok"]
    assert sim.findings.crossings.tolist() == sim.findings.conflicts.tolist() == [VERTICES, 0]
    assert sim.findings.penetration == pytest.approx([0.003, 0], abs=1e-6)
    assert sim.findings.strain == pytest.approx([0, 0], abs=1e-4)
    assert (sim.findings.residual < sim.findings.tolerance).all()
    assert 'in frame 1 the cloth is through collider "floor"' in sim.warnings[0][-1]

    failed = sim.save(0)
    sim.move_colliders([0, 0, 0], 1)
    sim.step()
    assert (sim.status[0], sim.stopped[0], sim.findings.crossings[0]) == ("crossed_collider", False, 0)
    sim.reset()
    assert sim.status.tolist() == ["ok", "ok"]
    sim.restore(failed, 1)
    assert (sim.status[1], sim.findings.crossings[1]) == ("crossed_collider", VERTICES)


def test_positions_that_are_set_show_their_crossings_at_once():
    sim = simulate(lying())
    sim.set_positions(sim.positions - np.array([0, 0, 0.0025]))
    assert sim.findings.penetration[0] == pytest.approx(0.002, abs=1e-6)


def towards(observation, goal, grip):
    """The first picker's action."""
    return np.r_[np.clip((goal - observation["pickers"][0]) / (0.15 * 0.3), -1, 1), grip, np.zeros(4)]


def test_a_picker_stops_before_it_pulls_the_cloth_into_the_rail(towel):
    env = gymnasium.make("Sateen/Hang-v0", **towel, randomise=[])
    observation, _ = env.reset(seed=0)
    corner, rail = observation["key_points"][0], 0.3 * np.array([0, 1, 0.8])
    for step in range(24):
        observation, *_, info = env.step(towards(observation, *((corner, -1) if step < 6 else (rail, 1))))
        assert env.unwrapped.sim.findings.crossings[0] == 0
    assert not info["failed"]
    assert 0.04 * 0.3 < np.linalg.norm((observation["pickers"][0] - rail)[1:]) < 0.06


def test_an_episode_whose_cloth_is_driven_through_the_table_is_marked(towel, tmp_path, monkeypatch):
    monkeypatch.setattr(
        PickerHands, "_above_table", lambda _, start, end, held: end - held.any(axis=2)[..., None] * [0, 0, 0.02]
    )
    monkeypatch.setattr(PickerHands, "_slip", lambda _: None)

    def press(observation):
        corner = observation["key_points"][0]
        return towards(observation, corner, 1 if np.linalg.norm(observation["pickers"][0] - corner) < 0.02 else -1)

    env = gymnasium.make("Sateen/Fold-v0", **towel, randomise=[], max_episode_steps=12)
    for name, policy in {"pressing": press, "idle": lambda _: np.zeros(8)}.items():
        record(env, policy, tmp_path / name, 1)
        with h5py.File(tmp_path / name) as file:
            attributes = file["data/demo_0"].attrs
            assert attributes["failed"] == (attributes["num_samples"] < 12) == (name == "pressing")


def test_the_soak_runs_each_kind_of_scene(pytestconfig):
    script = pytestconfig.rootpath / "profiling/soak.py"
    command = [sys.executable, script, "--runs", "5", "--device", "cpu"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout.count("1 runs, 0 failed, 0 wrongly ok") == 5, done.stdout + done.stderr
    assert done.returncode == 0


def test_the_soaks_judge_sees_what_a_false_ok_would_hide():

    pins = [{"vertices": np.arange(9), "motion": [{"time": 0.05, "translate": [0, -0.03, 0]}]}]
    cloth = {"sheet": {"size": 0.1, "spacing": 0.05}, "translate": [0, 0.025, 0], "pins": pins}
    scene = {"time": {"frames": 3}, "cloths": [cloth], "colliders": [{"shape": "sphere", "radius": 0.01}]}
    assert crossed_frames(Case(scene), simulate(scene)) == [2, 3]
