"""Particles, nominations and tears from Python, and solids and spheres against MuJoCo's bodies."""

import mujoco
import numpy as np
import pytest

import sateen
from sateen.mujoco import Coupling

G = 9.81
SHEET = {"cloths": [{"sheet": {"size": 0.1, "spacing": 0.05}}]}


def test_arrays_follow_added_particles_and_old_views_stay_whole():
    sim = sateen.Simulation([SHEET] * 2, device="cpu")
    particles, before = sateen.Particles(sim), sim.positions
    handles = particles.add([[2, 1, 0], [3, 1, 0]], worlds=0, mass=[1, 2])
    assert sim.offsets.tolist() == [0, 11, 20]
    assert sim.triangles.max() == 19
    assert before.shape == (18, 3)
    sim.set_forces([0, G, 0], worlds=[0])
    particles.nominate(handles[1], 0.02, tag=5)
    sim.step(6)
    assert sim.velocities[particles.vertices(handles), 1] == pytest.approx([0, -0.05 * G], abs=1e-4)
    particles.remove(handles[0])
    assert (particles.nominated.handles.tolist(), particles.nominated.tag.tolist()) == ([handles[1]], [5])
    with pytest.raises(sateen.Error, match="stale"):
        particles.vertices(handles)
    with pytest.raises(sateen.Error, match="radius"):
        particles.nominate(handles[1], -1)
    with pytest.raises(TypeError, match="handles"):
        particles.remove([0.5])
    sim.reset()
    assert sim.offsets.tolist() == [0, 9, 18]


def test_cameras_see_through_a_tear():
    pins = [
        {"vertices": [*range(6)]},
        {"vertices": [*range(30, 36)], "motion": [{"time": 0.3, "translate": [0.08, 0, 0]}]},
    ]
    cloth = {"sheet": {"size": 0.1, "spacing": 0.02}, "fabric": "weak", "pins": pins}
    scene = {"gravity": [0, 0, 0], "fabrics": {"weak": {"tear_strain": 0.1, "damping": 0.01}}, "cloths": [cloth]}
    sim = sateen.Simulation(scene, device="cpu")
    sensors = sateen.Sensors(sim)
    sim.step(30)
    assert sim.revision > 0
    assert sim.triangles.max() == len(sim.positions) - 1
    assert sensors.covered_area()[0] == pytest.approx(0.01, rel=0.1)


def coupled(scene, bodies, gravity=-G):
    text = f'<mujoco><option gravity="0 0 {gravity}" timestep="0.001"/><worldbody>{bodies}</worldbody></mujoco>'
    model = mujoco.MjModel.from_xml_string(text)
    sim = sateen.Simulation({"up": "z", "gravity": [0, 0, gravity], "time": {"fps": 125}, **scene}, "cpu", threads=1)
    data = mujoco.MjData(model)
    return sim, data, Coupling(sim, model, [data])


def pad(stretch=0.9029, poisson=0.3):
    """With free sides, the energy is least where mu + pressure * stretch = 0."""
    mu = 1 / (2 * (1 + poisson))
    pressure = -mu / stretch
    area = (1 + (pressure + mu) * (1 - 2 * poisson) / mu) / stretch
    young = -(0.515 + 300 * 16e-6 / 2) * G / 16e-4 / (mu * stretch + pressure * area)
    solid = {"box": [0.04, 0.04, 0.01], "spacing": 0.00286, "density": 300, "young": young, "poisson": poisson}
    cloth = {"solid": solid, "fabric": "slick", "translate": [0, 0, 0.0055]}
    return {"fabrics": {"slick": {"friction": 0, "damping": 0.015}}, "cloths": [cloth]}


PLATE = '<body pos="0 0 0.013"><freejoint/><geom type="box" size="0.03 0.03 0.002" mass="0.515" friction="0"/></body>'


def test_a_pad_sinks_under_a_mujoco_plate_as_its_energy_says():
    """With no friction a pad shoots out from under its load like soap, so the middle of its underside is pinned."""
    scene = pad()
    scene["cloths"][0]["pins"] = [{"vertices": [448]}]
    sim, data, coupling = coupled(scene, '<geom type="plane" size="1 1 1" friction="0"/>' + PLATE)
    coupling.step(22)
    heights = sim.positions[:, 2].reshape(225, 4)
    assert (heights[:, 3] - heights[:, 0]).mean() / 0.01 == pytest.approx(0.9029, abs=6e-4)
    assert np.abs(data.qvel[:3]).max() < 1e-3


def test_a_pad_takes_the_momentum_that_a_mujoco_plate_loses():
    sim, data, coupling = coupled(pad(), PLATE, gravity=0)
    data.qvel[2] = -0.3
    coupling.step(5)
    # By then the pad moves as one.
    taken = 300 * 16e-6 * sim.velocities[:, 2].mean()
    assert 0.515 * (-0.3 - data.qvel[2]) == pytest.approx(taken, rel=0.005)


def test_a_sphere_strikes_a_mujoco_ball_by_newtons_law():
    bead = {"particles": {"points": [[-0.1, 0, 0]], "mass": 0.05}, "velocity": [1, 0, 0]}
    ball = '<body><freejoint/><geom size="0.05" mass="0.1"/></body>'
    sim, data, coupling = coupled({"cloths": [bead]}, ball, gravity=0)
    particles = sateen.Particles(sim)
    particles.nominate(particles.handles, 0.02, restitution=0.5)
    coupling.step(8)
    assert data.qvel[0] - sim.velocities[0, 0] == pytest.approx(0.5, abs=0.02)
    assert 2 * data.qvel[0] + sim.velocities[0, 0] == pytest.approx(1, abs=0.005)
