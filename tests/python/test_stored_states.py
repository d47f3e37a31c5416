"""States in files."""

from pathlib import Path

import mujoco
import numpy as np
import pytest

import sateen
from sateen.mujoco import Coupling
from small_scenes import FLOOR, lying, patch, picker, simulate, world

SAMPLE = Path(__file__).parent / "samples/state_1.npz"


def lifted():
    sim = simulate(*[lying(picker("hand", [0.05, 0.05, 0]))] * 2)
    sim.set_fabric(["poplin", {"density": 0.31}])
    sim.set_friction(0.7, "floor")
    hands = sateen.Pickers(sim, "hand")
    hands.grab()
    for _ in range(4):
        hands.move(hands.positions + np.array([-0.003, 0, 0.004]))
        sim.step()
    return sim


def test_another_simulation_goes_on_from_a_file_with_the_same_bits(tmp_path):
    sim, other = lifted(), simulate(*[lying(picker("hand", [0.05, 0.05, 0]))] * 2)
    sim.store(tmp_path / "state")
    other.load(tmp_path / "state", [1, 0])
    for each in (sim, other):
        each.step(5)
    assert world(sim, 0).tobytes() == world(other, 1).tobytes()
    assert world(sim, 1).tobytes() == world(other, 0).tobytes()
    assert other.fabric(1) == sim.fabric(0)


def test_a_coupling_goes_on_from_a_file_with_the_same_bits(tmp_path):
    ball = '<geom type="plane" size="1 1 1"/><body pos="0 0 0.025"><freejoint/><geom size="0.02"/></body>'
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{ball}</worldbody></mujoco>")
    scene = patch(0.0005) | {"time": {"fps": 50}}
    first, second = (Coupling(simulate(scene), model, mujoco.MjData(model)) for _ in range(2))
    first.datas[0].qvel[0] = 0.2
    first.step(4)
    first.store(tmp_path / "state")
    second.load(tmp_path / "state")
    for coupling in (first, second):
        coupling.step(4)
    assert first.sim.positions.tobytes() == second.sim.positions.tobytes()
    assert first.datas[0].qpos.tobytes() == second.datas[0].qpos.tobytes()


def test_a_file_that_does_not_fit_is_named_and_changes_nothing(tmp_path):
    sim = simulate(patch(colliders=[FLOOR]))
    with pytest.raises(sateen.Error, match=r"state_1\.npz: .*other meshes or colliders"):
        sim.load(SAMPLE, 0)
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:-40])
    with pytest.raises(sateen.Error, match="cut is damaged"):
        sim.load(tmp_path / "cut")
    assert sim.time[0] == 0


def test_a_file_of_version_1_opens():
    sim = simulate(lying(picker("hand", [0.05, 0.05, 0])))
    sim.load(SAMPLE)
    assert sim.positions[sim.attachments >= 0] == pytest.approx(np.array([[0.038, 0.05, 0.0165]]), abs=1e-6)
    sim.step()
    assert sim.status[0] == "ok"
