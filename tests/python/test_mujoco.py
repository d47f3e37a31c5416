"""The coupling against the laws of momentum, statics and impact, with real MuJoCo."""

import mujoco
import numpy as np
import pytest

import sateen
from sateen.mujoco import Coupling
from soaks.loads import HAND

G = 9.81
RADIUS = 0.05
THICKNESS = 0.001
SPACING = 0.03
CLOTH_MASS = 0.2 * 0.3**2
# Frames of 8 and of 2 of MuJoCo's steps.
both_intervals = pytest.mark.parametrize("fps", [62.5, 250])
FLOOR = '<geom name="floor" type="plane" size="1 1 1"/>'


def sheet(fps, height=0.0, gravity=-G, pins=(), **fabric):
    cloth = {"sheet": {"size": [0.3, 0.3], "spacing": SPACING}, "translate": [0, 0, height], "fabric": "own"}
    if len(pins):
        cloth["pins"] = [{"vertices": pins}]
    own = {"density": 0.2, "thickness": THICKNESS, **fabric}
    return {"up": "z", "gravity": [0, 0, gravity], "time": {"fps": fps}, "fabrics": {"own": own}, "cloths": [cloth]}


def ball(mass, position, shape=f'type="sphere" size="{RADIUS}"'):
    return f'<body pos="{" ".join(map(str, position))}"><freejoint/><geom {shape} mass="{mass}"/></body>'


def model_of(*bodies, gravity=-G):
    return mujoco.MjModel.from_xml_string(
        f'<mujoco><option gravity="0 0 {gravity}"/><worldbody>{"".join(bodies)}</worldbody></mujoco>'
    )


def coupled(scene, model, worlds=1, **options):
    sim = sateen.Simulation([scene] * worlds, device="cpu", threads=1)
    datas = [mujoco.MjData(model) for _ in range(worlds)]
    return sim, datas, Coupling(sim, model, datas, **options)


def vertex_masses(sim):
    corners = sim.positions[sim.triangles].astype(float)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    return np.bincount(sim.triangles.ravel(), np.repeat(0.2 * areas / 3, 3))


def two_edges():
    return [*range(11), *range(110, 121)]


@both_intervals
@pytest.mark.parametrize("masses", [[2.0], [2.0, 0.01]])
def test_bodies_lose_in_mid_air_what_the_cloth_takes(fps, masses):
    places = [(0.007, 0.011, 0.056), (-0.09, 0.08, -0.06)]
    sim, (data,), coupling = coupled(sheet(fps), model_of(*map(ball, masses, places)))
    weights = vertex_masses(sim)
    data.qvel[2::6] = [-0.31, 0.2][: len(masses)]
    start = data.qvel.reshape(-1, 6)[:, :3].copy()
    lost = np.zeros(3)
    for _ in range(round(0.16 * fps)):
        coupling.step()
        fall = np.array([0, 0, -G * data.time])
        taken = weights @ (sim.velocities - fall)
        before, lost = lost, np.array(masses) @ (start + fall - data.qvel.reshape(-1, 6)[:, :3])
        # A second-order velocity is half a substep behind the sum of its impulses; a substep is under 1 ms.
        lag = np.linalg.norm(lost - before) * fps * 0.0005
        assert np.linalg.norm(taken - lost) < 0.005 * np.linalg.norm(taken) + lag + 1e-7
    assert np.linalg.norm(taken - lost) < 0.005 * np.linalg.norm(taken)
    assert np.linalg.norm(taken) > 0.1 * CLOTH_MASS * 0.31


@pytest.mark.parametrize("fps", [62.5, 250, 500])
@pytest.mark.parametrize("mass", [0.5, 2.0])
def test_a_ball_rests_in_cloth_as_deep_as_its_compression_says(fps, mass):
    model = model_of(FLOOR, ball(mass, (0, 0, THICKNESS + RADIUS + 0.002)))
    sim, (data,), coupling = coupled(sheet(fps, THICKNESS / 2), model)
    coupling.step(round(0.4 * fps))
    assert data.ncon == 0
    assert np.abs(data.qvel[:3]).max() < 1e-3
    assert sim.collider_wrenches[1, 2] == pytest.approx(mass * G, rel=0.01)
    assert THICKNESS + RADIUS - data.qpos[2] == pytest.approx(mass * G * THICKNESS / (1e6 * SPACING**2), abs=1e-5)


@both_intervals
@pytest.mark.parametrize("mass", [0.5, 2.0])
@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_ball_rebounds_at_the_restitution(fps, mass, restitution):
    model = model_of(FLOOR, ball(mass, (0, 0, THICKNESS + RADIUS + 0.005)))
    _, (data,), coupling = coupled(sheet(fps, THICKNESS / 2, restitution=restitution), model)
    height = 0
    while data.time < 0.1:
        coupling.step()
        if data.time > 0.04:
            height = max(height, data.qpos[2] - THICKNESS - RADIUS + data.qvel[2] ** 2 / (2 * G))
    assert np.sqrt(height / 0.005) == pytest.approx(restitution, abs=0.1)


@both_intervals
def test_the_pins_of_a_hammock_carry_both_weights(fps):
    sim, _, coupling = coupled(sheet(fps, pins=two_edges(), damping=0.02), model_of(ball(0.5, (0, 0, 0.052))))
    coupling.step(round(1.6 * fps))
    assert sim.pin_forces[:, 2].sum() == pytest.approx((0.5 + CLOTH_MASS) * G, rel=0.01)


def test_a_light_plate_rests_on_a_thousand_contacts():
    scene = sheet(62.5, THICKNESS / 2)
    scene["cloths"][0]["sheet"] = {"size": [0.16, 0.16], "spacing": 0.005}
    model = model_of(FLOOR, ball(0.002, (0, 0, 0.003), 'type="box" size="0.1 0.1 0.001"'))
    sim, (data,), coupling = coupled(scene, model)
    coupling.step(12)
    assert data.qpos[2] == pytest.approx(THICKNESS + 0.001, abs=2e-5)
    assert np.abs(data.qvel[:3]).max() < 1e-3
    assert sim.collider_wrenches[1, 2] == pytest.approx(0.002 * G, rel=0.01)


def test_a_link_that_is_flung_from_afar_within_a_frame_meets_the_cloth():
    """A falling lever lands on its short end. The long end then falls eleven times as fast, and 7 cm in a frame."""
    ends = "".join(
        f'<body pos="{place}"><geom size="0.005" mass="1e-5"/></body>' for place in ("-0.01 0 0", "0.1 0 0.05")
    )
    hub = '<inertial pos="0 0 0" mass="1" diaginertia="1e-6 1e-6 1e-6"/>'
    lever = f'<body pos="0.01 0 0.0065"><joint type="slide"/><joint axis="0 1 0"/>{hub}{ends}</body>'
    model = model_of('<geom type="plane" size="1 1 1" contype="0" conaffinity="0"/>', lever, gravity=0)
    sim, (data,), coupling = coupled(sheet(62.5, THICKNESS / 2, gravity=0), model, geoms=range(3))
    data.qvel[0] = -0.4
    coupling.step()
    assert sim.status[0] == "ok"
    assert sim.collider_wrenches[2, 2] > 0
    assert sim.collider_poses[2, 2] > 0.005


def test_links_that_share_a_joint_are_stopped_once():
    """Each of four feet lands on the cloth. Taken one by one, each would stop the whole body."""
    feet = "".join(
        f'<body pos="{x} {y} 0"><geom size="0.01" mass="0.1"/></body>' for x in (-0.06, 0.06) for y in (-0.06, 0.06)
    )
    model = model_of(FLOOR, f'<body pos="0 0 0.016"><joint type="slide"/><geom size="0.005" mass="1"/>{feet}</body>')
    sim, (data,), coupling = coupled(sheet(250, THICKNESS / 2), model)
    for _ in range(50):
        coupling.step()
        assert data.qvel[0] < 0.03
    assert sim.collider_wrenches[1:, 2].sum() == pytest.approx(1.4 * G, rel=0.01)


@pytest.mark.parametrize(
    ("joint", "holder"),
    [
        ("<freejoint/>", '<equality><weld body1="tray"/></equality>'),
        ('<joint name="lift" type="slide"/>', '<actuator><position joint="lift" kp="4000" kv="80"/></actuator>'),
        ('<joint type="slide" stiffness="4000" damping="80"/>', ""),
    ],
)
def test_a_light_tray_that_is_held_sags_as_in_mujoco_alone(joint, holder):
    tray = f'<body name="tray" pos="0 0 -0.005">{joint}<geom type="box" size="0.2 0.2 0.005" mass="0.02"/></body>'
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option integrator="implicitfast"/><worldbody>{tray}</worldbody>{holder}</mujoco>'
    )
    weight = 3 * 0.3**2 * G
    alone = mujoco.MjData(model)
    alone.xfrc_applied[1, 2] = -weight
    mujoco.mj_step(model, alone, 500)
    sim, (data,), coupling = coupled(sheet(62.5, THICKNESS / 2, density=3), model)
    coupling.step(40)
    for _ in range(5):
        coupling.step()
        assert sim.collider_wrenches[0, 2] == pytest.approx(-weight, rel=0.02)
        assert data.xpos[1, 2] == pytest.approx(alone.xpos[1, 2], abs=5e-5)


@pytest.mark.parametrize("newtons", [5, 100])
def test_a_damped_finger_stops_on_the_cloth_with_all_its_force(newtons):
    finger = (
        f'<body pos="0.002 0.001 0.008"><joint name="press" type="slide" damping="{newtons / 0.05}"/>'
        '<geom type="box" size="0.008 0.008 0.004" mass="0.015"/></body>'
    )
    sim, (data,), coupling = coupled(sheet(62.5, THICKNESS / 2, compression=5e4), model_of(FLOOR, finger))
    data.qfrc_applied[0] = -newtons
    forces = []
    for _ in range(60):
        coupling.step()
        assert 0.004 + data.qpos[0] > 0
        forces.append(sim.collider_wrenches[1, 2])
    assert 0.004 + data.qpos[0] < THICKNESS
    assert np.mean(forces[30:]) == pytest.approx(newtons + 0.015 * G, rel=0.01)


@pytest.mark.parametrize(("newtons", "damping"), [(2, 40), (100, 2000)])
def test_linked_fingers_hold_coarse_cloth_with_a_steady_force(newtons, damping):
    model = mujoco.MjModel.from_xml_string(HAND.format(damping=damping, half=0.006, x=0.007, z=0.004))
    scene = sheet(62.5, thickness=0.003, compression=3e4)
    scene["cloths"][0] |= {"rotate": [90, 0, 0], "sheet": {"size": 0.08, "spacing": 0.02}}
    scene["cloths"][0]["pins"] = [{"vertices": [4, 9, 14, 19, 24]}]
    sim, (data,), coupling = coupled(scene, model)
    data.ctrl[:] = newtons
    coupling.step(30)
    for _ in range(20):
        coupling.step()
        assert sim.collider_wrenches[:, 1] == pytest.approx([-newtons, newtons], rel=0.02)
        assert 0.2 * 0.003 < 0.02 - data.qpos.sum() < 0.003
    assert sim.status[0] == "ok"
    assert np.abs(data.qvel).max() < 2e-4


def test_applied_forces_count_and_stay():
    model = model_of(FLOOR, ball(0.5, (0, 0, THICKNESS + RADIUS)))
    sim, (data,), coupling = coupled(sheet(62.5, THICKNESS / 2), model)
    data.xfrc_applied[1, 2], data.qfrc_applied[2] = -3, -2
    coupling.step(12)
    assert sim.collider_wrenches[1, 2] == pytest.approx(0.5 * G + 5, rel=0.01)
    coupling.save()
    coupling.reset()
    assert (data.xfrc_applied.sum(), data.qfrc_applied.sum(), data.time) == (-3, -2, 0)


def test_both_engines_go_on_to_the_same_bits_after_a_restore_or_a_reset():
    model = model_of(ball(0.1, (0.02, 0, 0.052)))
    sim, datas, coupling = coupled(sheet(62.5, pins=two_edges()), model, worlds=2)

    def after(frames):
        coupling.step(frames)
        return [(sim.positions[121 * k :][:121].tobytes(), datas[k].qpos.tobytes()) for k in range(2)]

    first, _ = after(4)
    state = coupling.save([0])
    later, _ = after(3)
    coupling.restore(state, [1])
    coupling.reset([0])
    assert after(3)[1] == later
    assert after(1)[0] == first


def test_every_kind_of_geom_is_seen_where_mujoco_has_it():
    """MuJoCo's own rays give the depth."""
    kinds = {"sphere": "0.1", "capsule": "0.05 0.1", "cylinder": "0.07 0.1", "box": "0.1 0.07 0.05"}
    geoms = [f'type="{kind}" size="{size}"' for kind, size in kinds.items()]
    geoms += ['type="ellipsoid" size="0.1 0.07 0.05"', 'type="mesh" mesh="wedge"']
    bodies = "".join(
        f'<body pos="{0.3 * k - 0.75} 0 0.3" euler="50 20 10"><freejoint/><geom {geom}/></body>'
        for k, geom in enumerate(geoms)
    )
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><asset>
        <mesh name="wedge" vertex="0 0 0  .15 0 0  0 .15 0  0 0 .15"/>
        <hfield name="hill" nrow="2" ncol="3" size="2 2 .1 .1" elevation="0 1 2 1 2 3"/></asset>
        <worldbody><geom type="hfield" hfield="hill"/>{bodies}</worldbody></mujoco>""")
    sim, (data,), coupling = coupled(sheet(62.5, 5), model)
    data.qvel[3::6] = 3
    coupling.step(2)
    mujoco.mj_forward(model, data)
    eye = np.array([0.0, -0.2, 2])
    camera = sateen.Camera.look_at(eye, [0, 0, 0.3], size=(96, 32), fov=20)
    images = sateen.Sensors(sim).render(camera)
    assert set(images.mask.ravel()) == set(range(1, 8))
    ways = camera.unproject(images.depth).reshape(-1, 3) - eye
    shares = np.array([mujoco.mj_ray(model, data, eye, way, None, 1, -1, np.zeros(1, np.int32)) for way in ways])
    ellipsoid = images.mask.ravel() == 6
    assert np.quantile(np.abs(shares - 1)[~ellipsoid], 0.99) < 1e-4
    assert np.median(np.abs(shares - 1)[ellipsoid]) < 1e-3


def test_colliders_jump_with_qpos_and_glide_with_a_mocap_body():
    mocap = '<body mocap="true" pos="0 0 -0.06"><geom size="0.05"/></body>'
    sim, (data,), coupling = coupled(sheet(62.5, gravity=0), model_of(ball(1, (0, 0, 1)), mocap, gravity=0))
    data.qpos[2] = -1
    coupling.step()
    assert np.abs(sim.velocities).max() < 1e-4
    for _ in range(3):
        data.mocap_pos[0, 2] += 0.01
        coupling.step()
    assert sim.collider_poses[:, 2] == pytest.approx([-1, -0.03])
    assert sim.positions[60, 2] > 0.02


@pytest.mark.parametrize(
    ("scene", "options", "message"),
    [
        (sheet(62.5, gravity=-9.8), {}, "gravity is"),
        (sheet(60), {}, "set time.fps to 62.5"),
        (sheet(62.5), {"geoms": ["table"]}, 'geoms names "table"'),
        (sheet(62.5), {"restitution": 2}, "restitution is 2"),
    ],
)
def test_what_does_not_agree_is_refused(scene, options, message):
    sim = sateen.Simulation(scene, device="cpu")
    model = model_of(FLOOR)
    with pytest.raises(sateen.Error, match=message):
        Coupling(sim, model, [mujoco.MjData(model)], **options)
    assert sim.collider_names == []


def test_each_world_needs_its_own_data():
    model = model_of(FLOOR)
    with pytest.raises(sateen.Error, match="datas"):
        Coupling(sateen.Simulation([sheet(62.5)] * 2, device="cpu"), model, [mujoco.MjData(model)] * 2)


def test_controls_ramp_and_worlds_that_are_not_chosen_stand_still():
    slider = '<body pos="0 0 1"><joint name="lift" type="slide"/><geom size="0.05" mass="2"/></body>'
    text = f'<mujoco><option gravity="0 0 0"/><worldbody>{slider}</worldbody><actuator><motor joint="lift"/></actuator>'
    model = mujoco.MjModel.from_xml_string(f"{text}</mujoco>")
    sim, datas, coupling = coupled(sheet(62.5, gravity=0), model, worlds=2)
    coupling.step(3, [1], ctrl=[[4.0]])
    # The force rises in 24 equal steps.
    assert datas[1].qvel[0] == pytest.approx(4 / 2 * 0.002 * 25 / 2)
    assert (datas[1].ctrl[0], datas[0].time, sim.time[0]) == (4, 0, 0)


def test_an_error_in_mujoco_is_raised_and_threads_change_no_bit():
    model = model_of(FLOOR, ball(0.5, (0, 0, 0.053)))
    sim, datas = sateen.Simulation([sheet(62.5, THICKNESS / 2)] * 3, "cpu", 2), [mujoco.MjData(model) for _ in range(3)]
    coupling = Coupling(sim, model, datas)
    _, (alone,), single = coupled(sheet(62.5, THICKNESS / 2), model)
    for each in (coupling, single):
        each.step(5)
    assert all(data.qpos.tobytes() == alone.qpos.tobytes() for data in datas)
    mujoco.set_mjcb_control(lambda *_: {}["gain"])
    try:
        with pytest.raises(KeyError, match="gain"):
            single.step()
    finally:
        mujoco.set_mjcb_control(None)
    model.opt.integrator = 99
    with pytest.raises(sateen.Error, match=r"MuJoCo failed: .*integrator"):
        coupling.step()
