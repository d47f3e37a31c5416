import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sateen
from small_scenes import FLOOR, GRAVITY, SIDE, VERTICES, WEIGHT, lying, patch, picker, simulate, world

CORNER = np.array([-SIDE / 2, -SIDE / 2, 0.0005])
TRAY = {"name": "tray", "shape": "box", "size": [0.4, 0.4, 0.02], "translate": [0.05, 0, -0.01]}


def lift(sim, pickers, height, frames=20):
    start = pickers.positions
    for share in np.linspace(0, 1, frames + 1)[1:]:
        pickers.move(start + share * np.array([0, 0, height]))
        sim.step()


def test_a_tray_feels_the_weight_of_its_cloth_and_its_moment():
    sim = simulate(patch(0.0005, [TRAY]))
    sim.step(20)
    assert_allclose(sim.collider_wrenches, [[0, 0, -WEIGHT, 0, -0.05 * WEIGHT, 0]], rtol=0.01, atol=2e-5)
    assert_allclose(sim.contact_forces.sum(axis=0), [0, 0, WEIGHT], rtol=0.01, atol=2e-5)


def test_pins_carry_a_hanging_cloth():
    sim = simulate(patch(pins=[{"vertices": range(6)}], rotate=[0, 90, 0]) | {"solver": {"drag": 1}})
    sim.step(20)
    assert sim.pin_forces[:6, 2].sum() == pytest.approx(WEIGHT, rel=0.02)
    assert not sim.pin_forces[6:].any()


def test_a_moved_tray_lifts_its_cloth_and_then_stays():
    sim = simulate(patch(0.0005, [TRAY]), patch(0.0005, [TRAY]))
    for frame in range(1, 11):
        sim.move_colliders([0.05, 0, -0.01 + 0.001 * frame], colliders=[1])
        sim.step()
    assert_allclose(sim.collider_velocities[:, 2], [0, 0.06], atol=1e-6)
    sim.step(10)
    assert_allclose(sim.collider_poses[:, 2], [-0.01, 0], atol=1e-7)
    assert_allclose(sim.positions[:, 2], np.repeat([0.0005, 0.0105], VERTICES), atol=2e-4)


def test_attached_vertices_turn_with_their_collider_until_they_are_let_go():
    sim = simulate(patch(0, [picker("hub", [0, 0, 0])]))
    start = world(sim, 0)
    sim.attach(np.ones(VERTICES, dtype=bool), "hub")
    for half in np.linspace(0, np.pi / 4, 11)[1:]:
        sim.move_colliders([0, 0, 0, np.cos(half), 0, 0, np.sin(half)])
        sim.step()
    assert_allclose(sim.collider_velocities, [[0, 0, 0, 0, 0, np.pi / 2 * 6]], atol=0.02)
    assert_allclose(sim.positions, start[:, [1, 0, 2]] * [-1, 1, 1], atol=1e-6)
    sim.step(2)
    assert sim.collider_wrenches[0, 2] == pytest.approx(-WEIGHT, rel=0.01)
    sim.detach()
    sim.step(6)
    assert (sim.attachments == -1).all()
    assert_allclose(sim.velocities[:, 2], -GRAVITY * 0.1, rtol=1e-3)


def test_a_placed_collider_is_there_at_once():
    sim = simulate(lying(picker("hand", [0, 0, 1])))
    sim.place_colliders([1, 2, 3, 0, 0.6, 0.8, 0], "hand")
    assert_allclose(sim.collider_poses[1], [1, 2, 3, 0, 0.6, 0.8, 0])
    sim.place_colliders([[3, 2, 1]], "hand")
    sim.step()
    assert_allclose(sim.collider_poses[1], [3, 2, 1, 0, 0.6, 0.8, 0], atol=1e-7)


def test_names_choose_world_after_world():
    left, right = picker("left", [-1, 0, 0]), picker("right", [1, 0, 0])
    sim = simulate(lying(left, right), patch(), patch(0, [right, left]))
    assert sim.collider_offsets.tolist() == [0, 3, 3, 5]
    assert sim.collider_names == ["floor", "left", "right", "right", "left"]
    assert sateen.Pickers(sim, ["right", "left"]).colliders.tolist() == [2, 1, 3, 4]


def test_pickers_lift_what_they_reach_and_drop_it():
    sim = simulate(lying(picker("hand", CORNER)), lying(picker("hand", [0, 0, 0.1])))
    pickers = sateen.Pickers(sim, "hand")
    pickers.grab()
    assert pickers.holding.tolist() == [True, False]
    assert np.flatnonzero(sim.attachments >= 0).tolist() == [0]
    lift(sim, pickers, 0.2)
    assert_allclose(sim.positions[0], pickers.positions[0], atol=1e-6)
    assert world(sim, 0)[:, 2].min() > 0.05
    assert world(sim, 1)[:, 2].max() < 0.001
    pickers.release()
    sim.step(25)
    assert not pickers.holding.any()
    assert world(sim, 0)[:, 2].min() < 0.002


def test_a_save_covers_the_pickers_and_a_reset_empties_them():
    sim = simulate(*[lying(picker("hand", CORNER))] * 2)
    pickers = sateen.Pickers(sim, "hand")
    pickers.grab(0)
    lift(sim, pickers, 0.02, 4)
    state = sim.save([0])
    lift(sim, pickers, 0.03, 4)
    expected = world(sim, 0)
    sim.reset()
    assert not pickers.holding.any()
    assert_allclose(pickers.positions, [CORNER, CORNER])
    sim.restore(state, [1])
    assert sim.attachments[[0, VERTICES]].tolist() == [-1, 3]
    lift(sim, pickers, 0.03, 4)
    assert_array_equal(world(sim, 1), expected)


def test_a_picker_leaves_pinned_and_held_vertices():
    hands = [picker("hand", CORNER), picker("hand", CORNER)]
    sim = simulate(patch(0.0005, [FLOOR, *hands], pins=[{"vertices": [0]}]))
    pickers = sateen.Pickers(sim, "hand", margin=0.02)
    pickers.grab()
    assert np.flatnonzero(sim.attachments == 1).tolist() == [1, 6]
    assert pickers.holding.tolist() == [True, False]


def test_added_colliders_go_to_every_world():
    sim = simulate(patch(0.002, [picker("hand", [0, 0, 1])]), patch(0.002, [picker("hand", [0, 0, 2])]))
    pickers, view = sateen.Pickers(sim, "hand"), sim.positions
    corners = np.array([[x, y, z] for x in (-0.1, 0.1) for y in (-0.1, 0.1) for z in (-0.1, 0)])
    sim._put_colliders(
        [{"name": "block", "shape": "hull", "mesh": corners}], np.zeros((1, 9)), np.diff(sim.collider_offsets)
    )
    sim.step(10)
    assert sim.collider_names == ["hand", "block"] * 2
    assert pickers.positions[:, 2].tolist() == [1, 2]
    assert_allclose(view[:, 2], 0.0005, atol=2e-4)
