"""The cloth meets the world that MuJoCo's own bodies meet, and its sensors feel the cloth."""

import mujoco
import numpy as np
import pytest

import sateen
from sateen.mujoco import Coupling

G = 9.81
THICKNESS = 0.001
WEIGHT = 0.2 * 0.1**2 * G
SLAB = 'type="box" size="0.5 0.5 0.02" pos="0 0 -0.02"'


def coupled(world, rest="", height=THICKNESS / 2, friction=0.3, slope=0.0, **cloth):
    """A patch of 0.1 m over the origin. Gravity leans towards x by the slope."""
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{world}</worldbody>{rest}</mujoco>")
    model.opt.gravity = G * slope, 0, -G
    scene = {
        "up": "z",
        "gravity": model.opt.gravity.tolist(),
        "time": {"fps": 62.5},
        "fabrics": {"own": {"density": 0.2, "thickness": THICKNESS, "friction": friction}},
        "cloths": [{"sheet": {"size": 0.1, "spacing": 0.025}, "translate": [0, 0, height], "fabric": "own", **cloth}],
    }
    sim, data = sateen.Simulation([scene], device="cpu", threads=1), mujoco.MjData(model)
    return sim, model, data, Coupling(sim, model, data)


def sliding_friction(sim, coupling, slope):
    coupling.step(3)
    before = sim.velocities[:, 0].mean()
    coupling.step(5)
    return slope - (sim.velocities[:, 0].mean() - before) / (0.08 * G)


def resting_height(sim, coupling):
    coupling.step(20)
    return sim.positions[12, 2] - THICKNESS / 2


@pytest.mark.parametrize(
    "attributes",
    [
        'friction="0.1"',
        'friction="0.5"',
        'friction="0.1" priority="1"',
        'friction="0.5" priority="-1"',
        'friction="0.5" condim="1"',
        'friction="0.5" condim="1" priority="1"',
    ],
)
def test_friction_is_what_mujoco_gives_a_geom_with_the_fabrics(attributes):
    probe = '<body pos="0.4 0.4 0.009"><freejoint/><geom size="0.01" friction="0.3"/></body>'
    sim, model, data, coupling = coupled(f"<geom {SLAB} {attributes}/>{probe}", slope=0.8)
    mujoco.mj_forward(model, data)
    expected = data.contact.friction[0, 0] * (data.contact.dim[0] > 1)
    assert sliding_friction(sim, coupling, 0.8) == pytest.approx(expected, abs=0.005)


def test_a_belt_carries_cloth_at_its_own_speed():
    if not hasattr(mujoco.MjModel, "geom_surfacevel"):
        pytest.skip("this release of MuJoCo has no surfacevel")
    sim, _, _, coupling = coupled(f'<geom {SLAB} euler="0 0 90" surfacevel="0.2 0 0 0 0 0"/>')
    coupling.step(10)
    assert sim.velocities.mean(axis=0) == pytest.approx([0, 0.2, 0], abs=1e-3)


@pytest.mark.parametrize(
    "shape", [SLAB, 'type="plane" size="1 1 1"', 'type="cylinder" size="0.5 0.02" pos="0 0 -0.02"']
)
def test_cloth_rests_on_the_margin(shape):
    sim, _, _, coupling = coupled(f'<geom {shape} margin="0.01"/>', height=0.015)
    assert resting_height(sim, coupling) == pytest.approx(0.01, abs=2e-5)


def test_a_thinned_hull_is_the_one_that_mujoco_collides():
    corners = "-1 -1 0  1 -1 0  1 1 0  -1 1 0  0 0 -1  0 0 0.02"
    asset = f'<asset><mesh name="m" vertex="{corners}" maxhullvert="5"/></asset>'
    sim, _, _, coupling = coupled('<geom type="mesh" mesh="m"/>', asset, height=0.025)
    assert resting_height(sim, coupling) == pytest.approx(0, abs=2e-5)


def test_a_height_field_has_sides():
    asset = '<asset><hfield name="h" nrow="2" ncol="2" size="0.5 0.5 0.1 1"/></asset>'
    sim, _, _, coupling = coupled('<geom type="hfield" hfield="h" pos="0.56 0 0.3"/>', asset, velocity=[1, 0, 0])
    coupling.step(6)
    assert 0.04 < sim.positions[:, 0].max() < 0.06


def test_edits_to_the_model_count_from_the_next_frame_and_outlast_a_reset():
    sim, model, _, coupling = coupled(f'<geom {SLAB} friction="2"/>', slope=0.8)
    model.geom_size[0, 2] = 0.015
    assert resting_height(sim, coupling) == pytest.approx(-0.005, abs=2e-5)
    model.geom_size[0, 2], model.geom_friction[0, 0] = 0.02, 0.5
    coupling.reset()
    assert sliding_friction(sim, coupling, 0.8) == pytest.approx(0.5, abs=0.005)


def test_what_cloth_cannot_honour_is_named():
    with pytest.warns(UserWarning, match="rangefinder"):
        coupled(f"<geom {SLAB}/><site name='s'/>", "<sensor><rangefinder site='s'/></sensor>")
    if hasattr(mujoco.MjModel, "geom_adhesion"):
        with pytest.raises(sateen.Error, match='"tape" has adhesion'):
            coupled(f'<geom name="tape" {SLAB} adhesion="1"/>')


def test_a_body_that_fell_asleep_is_awake_again_after_a_restore_or_a_reset():
    box = '<body pos="0.3 0 0.05"><freejoint/><geom type="box" size="0.02 0.02 0.02"/></body>'
    _, _, data, coupling = coupled(f"<geom {SLAB}/>{box}", '<option><flag sleep="enable"/></option>')
    state = coupling.save()
    coupling.step(3)
    falling = data.qpos.copy()
    for go_back in (lambda: coupling.restore(state), coupling.reset):
        coupling.step(60)
        assert data.tree_asleep[0] >= 0
        go_back()
        coupling.step(3)
        assert data.qpos.tolist() == falling.tolist()


def test_sensors_feel_the_cloth_after_a_step_a_forward_pass_and_a_restore():
    sites = '<site name="pad" type="box" size="0.2 0.2 0.01"/><site name="aside" size="0.01" pos="0.3 0 0"/>'
    sensors = '<sensor><touch site="pad"/><touch site="aside"/><force site="pad"/><torque site="aside"/></sensor>'
    _, model, data, coupling = coupled(f'<body><geom {SLAB} mass="0.01"/>{sites}</body>', sensors)
    load = WEIGHT + 0.01 * G
    expected = pytest.approx([WEIGHT, 0, 0, 0, load, 0, 0.3 * load, 0], abs=0.01 * WEIGHT)
    coupling.step(20)
    assert data.sensordata == expected
    state = coupling.save()
    mujoco.mj_forward(model, data)
    assert data.sensordata == expected
    coupling.reset()
    mujoco.mj_forward(model, data)
    assert data.sensordata[0] == 0
    coupling.restore(state)
    assert data.sensordata == expected
    mujoco.mj_forward(model, data)
    assert data.sensordata == expected
    assert not np.any(data.xfrc_applied)

    alone = mujoco.MjData(model)
    mujoco.mj_forward(model, alone)
    assert alone.sensordata[0] == 0
