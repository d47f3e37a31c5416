import _thread
import gc
import json
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sateen
from small_scenes import FLOOR, GRAVITY, VERTICES, WEIGHT, Foreign, lying, patch, simulate, world

SQUARE = np.array([[0, 0, 0.2], [0.1, 0, 0.2], [0.1, 0.1, 0.2], [0, 0.1, 0.2]])
HALVES = np.array([[0, 1, 2], [0, 2, 3]])
BALL = {"name": "ball", "shape": "sphere", "radius": 0.02, "translate": [0.01, 0, 0.02]}
DRAPE = patch(0.05, [FLOOR, BALL])


def test_free_fall_follows_gravity():
    sim = simulate(patch(), patch() | {"time": {"fps": 30, "frames": 1}})
    sim.step(6)
    assert_allclose(sim.time, [0.1, 0.2])
    assert_allclose(sim.velocities[:, 2], np.repeat(-GRAVITY * sim.time, VERTICES), rtol=1e-4)
    assert sim.status.tolist() == ["ok", "ok"]


def test_worlds_of_different_meshes_are_split_by_offsets():
    sim = simulate(patch(), {"cloths": [{"mesh": (SQUARE, HALVES)}]})
    assert len(sim) == 2
    assert sim.offsets.tolist() == [0, VERTICES, VERTICES + 4]
    assert sim.triangle_offsets.tolist() == [0, 50, 52]
    assert_array_equal(sim.triangles[50:], HALVES + VERTICES)
    assert_allclose(world(sim, 1), SQUARE, atol=1e-7)


def test_a_file_and_a_dict_of_arrays_give_the_same_bits(tmp_path):
    lines = [f"v {x} {y} {z}" for x, y, z in SQUARE] + [f"f {a} {b} {c}" for a, b, c in HALVES + 1]
    (tmp_path / "square.obj").write_text("\n".join(lines))
    cloth = {"mesh": "square.obj", "pins": [{"vertices": [0, 1]}], "scale": 2}
    (tmp_path / "scene.json").write_text(json.dumps({"up": "z", "cloths": [cloth]}))
    arrays = {"mesh": (Foreign(SQUARE), HALVES.tolist()), "pins": [{"vertices": np.arange(2)}], "scale": np.float32(2)}
    mixed = cloth | {"mesh": tmp_path / "square.obj", "rest": (SQUARE, HALVES), "start": SQUARE}
    sim = simulate(tmp_path / "scene.json", {"up": "z", "cloths": [arrays]}, {"up": "z", "cloths": [mixed]})
    sim.step(5)
    assert world(sim, 0)[2, 2] < 0.39
    assert_array_equal(world(sim, 0), world(sim, 1))
    assert_array_equal(world(sim, 0), world(sim, 2))


def test_colliders_come_as_arrays():
    corners = np.array([[x, y, z] for x in (-0.1, 0.1) for y in (-0.1, 0.1) for z in (-0.1, 0.02)])
    plate = (3 * (SQUARE - SQUARE.mean(axis=0)) + [0, 0, 0.03], HALVES)
    sim = simulate(patch(0.035, [{"shape": "hull", "mesh": corners}]), patch(0.035, [{"shape": "mesh", "mesh": plate}]))
    sim.step(15)
    assert_allclose(sim.positions[:, 2], np.repeat([0.0205, 0.0305], VERTICES), atol=2e-4)


def test_views_are_overwritten_read_only_and_outlive_the_simulation():
    sim = simulate(patch())
    views = [sim.positions, sim.velocities, sim.contact_forces, sim.pin_forces]
    sim.step(3)
    assert (views[0][:, 2] < 0.04).all()
    copies = [view.copy() for view in views]
    del sim
    gc.collect()
    simulate(patch(1)).step()
    for view, copy in zip(views, copies, strict=True):
        assert view.dtype == np.float32
        assert_array_equal(view, copy)
        with pytest.raises(ValueError, match="read-only"):
            view[0] = 1


def test_a_world_gives_the_same_bits_alone_and_after_a_restore():
    alone, batch = simulate(DRAPE), simulate(patch(), DRAPE, DRAPE, DRAPE)
    alone.step(14)
    batch.step(8)
    state = batch.save(worlds=[1])
    batch.step(6)
    assert_array_equal(world(batch, 1), alone.positions)
    batch.restore(state)
    batch.restore(state, worlds=[False, False, True, True])
    assert_allclose(batch.time * 60, [14, 8, 8, 8])
    batch.step(6)
    for index in (1, 2, 3):
        assert_array_equal(world(batch, index), alone.positions)


def test_a_reset_equals_a_fresh_world_with_the_present_materials():
    sim = simulate(DRAPE, DRAPE)
    sim.step(5)
    sim.set_fabric("denim", worlds=0)
    sim.set_fabric({"friction": 0.9}, worlds=0)
    sim.set_friction(0.1, colliders=1)
    sim.reset(worlds=[0])
    sim.step(12)
    fresh = simulate(
        patch(0.05, [FLOOR, BALL | {"friction": 0.1}], fabric="own")
        | {"fabrics": {"own": {"base": "denim", "friction": 0.9}}}
    )
    fresh.step(12)
    assert_array_equal(world(sim, 0), fresh.positions)
    assert_allclose(sim.time * 60, [12, 17])


def test_each_world_takes_its_own_fabric_in_one_call():
    sim = simulate(*[lying()] * 3)
    sim.set_fabric([{"density": 0.4}, {"density": np.float64(0.6), "bending": [1e-5, 2e-5]}], worlds=[2, 0])
    sim.step(20)
    assert_allclose(sim.contact_forces[:, 2].reshape(3, -1).sum(axis=1), WEIGHT * np.array([3, 1, 2]), rtol=0.01)
    assert sim.fabric(0)["bending"] == [1e-5, 2e-5]
    assert sim.fabric(2) == sim.fabric(1) | {"density": 0.4}


def test_one_cloth_of_a_world_changes_alone():
    sim = simulate({"up": "z", "cloths": patch(0, name="lower")["cloths"] + patch(1, name="upper")["cloths"]})
    sim.set_fabric({"density": 1}, cloth="upper")
    assert [sim.fabric(0, cloth)["density"] for cloth in (0, 1)] == [0.2, 1]


def test_friction_slows_a_slide_as_coulomb_says():
    sim = simulate(lying(), lying())
    sim.set_friction([0.1, 0.9], "floor")
    sim.step(5)
    sim.set_velocities([1, 0, 0])
    sim.step(6)
    lost = 1 - sim.velocities[:, 0].reshape(2, -1).mean(axis=1)
    assert_allclose(lost, np.sqrt(0.4 * np.array([0.1, 0.9])) * GRAVITY * 0.1, rtol=0.05)


@pytest.mark.parametrize("wrap", [np.asarray, np.ndarray.tolist, Foreign, lambda x: Foreign(np.asfortranarray(x))])
def test_positions_are_set_in_the_order_of_the_worlds(wrap):
    sim = simulate(patch(), patch(), patch())
    start = world(sim, 0)
    sim.set_positions(wrap(np.stack([start + 1, start + 2])), worlds=wrap(np.array([2, 0])))
    for index, shift in enumerate([2, 0, 1]):
        assert_allclose(world(sim, index), start + shift, atol=1e-6)


def test_dlpack_arrays_keep_their_strides_and_type():
    cube = np.arange(60, dtype=np.int16).reshape(3, 4, 5)
    for part in (cube[::-1, 1::2, ::-2].T, cube[:0], cube > 7, cube[1, 2, 3, ...]):
        copy = sateen.to_numpy(Foreign(part))
        assert_array_equal(copy, part, strict=True)
        assert not np.shares_memory(copy, part)


def test_ctrl_c_ends_a_long_step_between_frames():
    sim = simulate(lying())

    def interrupt():
        while sim.time[0] == 0:
            pass
        _thread.interrupt_main()

    watcher = threading.Thread(target=interrupt)
    with pytest.raises(KeyboardInterrupt):
        watcher.start()
        sim.step(10**6)
    watcher.join()
    again = simulate(lying())
    again.step(round(sim.time[0] * 60))
    assert_array_equal(sim.positions, again.positions)


def test_threads_take_turns_at_one_simulation():
    shared, alone = simulate(DRAPE), simulate(DRAPE)
    threads = [threading.Thread(target=shared.step, args=(5,)) for _ in range(3)]
    for thread in threads:
        thread.start()
    alone.step(15)
    for thread in threads:
        thread.join()
    assert_array_equal(shared.positions, alone.positions)


def test_a_failed_world_is_flagged_and_the_rest_go_on():
    wild = patch() | {"solver": {"substeps": 1, "self_contact": "off"}}
    sim, alone = simulate(wild, DRAPE), simulate(DRAPE)
    sim.set_positions(np.random.default_rng(0).uniform(-1e9, 1e9, (VERTICES, 3)), worlds=0)
    sim.step(5)
    alone.step(5)
    assert (sim.status == "ok").tolist() == [False, True]
    assert np.isfinite(sim.positions).all()
    assert_array_equal(world(sim, 1), alone.positions)
    sim.reset(sim.status != "ok")
    assert (sim.status == "ok").all()


def test_warnings_are_per_world():
    first, second = simulate(patch(), patch(scale=200)).warnings
    assert first == []
    assert "centimetres" in second[0]
