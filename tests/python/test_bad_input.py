import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sateen
from sateen import Error, Pickers
from small_scenes import VERTICES, lying, patch, picker, simulate

POINTS = np.zeros((2 * VERTICES, 3))
LAST_IS_NAN = np.vstack([POINTS[1:], [0, np.nan, 0]])
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]

CALLS = [
    (lambda sim: sim.step(-1), Error, "frames is -1"),
    (lambda sim: sim.step(1.5), TypeError, "frames is 1.5"),
    (lambda sim: sim.step(stream="default"), TypeError, "stream"),
    (lambda sim: sim.set_positions(POINTS[1:]), Error, r"positions has the shape \(71, 3\)"),
    (lambda sim: sim.set_positions(POINTS.T), Error, "positions has the shape"),
    (lambda sim: sim.set_positions([0, 0, 0]), Error, "positions has the shape"),
    (lambda sim: sim.set_positions(LAST_IS_NAN), Error, r"positions\[71, 1\] is nan"),
    (lambda sim: sim.set_positions([[0, 0], [0]]), Error, "positions"),
    (lambda sim: sim.set_velocities([1e300, 0, 0]), Error, r"velocities\[0\]"),
    (lambda sim: sim.set_velocities(["a", "b", "c"]), TypeError, "velocities"),
    (lambda sim: sim.set_velocities(POINTS + 1j), TypeError, "velocities"),
    (lambda sim: sim.set_velocities(None), TypeError, "velocities"),
    (lambda sim: sim.reset([0, 2]), IndexError, r"worlds\[1\] is 2"),
    (lambda sim: sim.reset(-1), IndexError, "worlds is -1"),
    (lambda sim: sim.reset([2**32]), IndexError, "worlds"),
    (lambda sim: sim.reset([0.0]), TypeError, "worlds"),
    (lambda sim: sim.reset([0, 0]), Error, "worlds names 0 more than once"),
    (lambda sim: sim.reset([True]), Error, "worlds is a mask"),
    (lambda sim: sim.restore(None), TypeError, "state"),
    (lambda sim: sim.restore(sim.save(), [0]), Error, "worlds names 1, but state holds 2"),
    (lambda sim: sim.restore(simulate(SAME, patch(sheet={"size": 0.02})).save()), Error, "state"),
    (lambda sim: sim.set_fabric([{"density": 1}, {"density": -1}]), Error, "world 1: fabric.density is -1"),
    (lambda sim: sim.set_fabric({"densty": 1}), Error, "fabric.densty.*density"),
    (lambda sim: sim.set_fabric({"shear": np.inf}), Error, "fabric.shear is inf"),
    (lambda sim: sim.set_fabric("denin"), Error, "fabric.*denim"),
    (lambda sim: sim.set_fabric(["denim"]), Error, "fabric lists 1"),
    (lambda sim: sim.set_fabric(3), TypeError, "fabric"),
    (lambda sim: sim.set_fabric("denim", cloth=1), IndexError, "cloth is 1"),
    (lambda sim: sim.set_fabric("denim", cloth="shirt"), Error, "cloth is"),
    (lambda sim: sim.fabric(2), IndexError, "world is 2"),
    (lambda sim: sim.set_friction([0.9, -1], "floor"), Error, "friction is -1"),
    (lambda sim: sim.set_friction([1, 1, 1]), Error, "friction has the shape"),
    (lambda sim: sim.set_friction(1, "flor"), Error, "colliders names.*floor"),
    (lambda sim: sim.move_colliders([0, 0, 0, 0, 0, 0, 0]), Error, "poses.*quaternion"),
    (lambda sim: sim.move_colliders(np.ones((4, 6))), Error, "poses has the shape"),
    (lambda sim: sim.move_colliders([0, 0, 1], [1, 4]), IndexError, r"colliders\[1\] is 4"),
    (lambda sim: sim.place_colliders([0, 0, 1], velocities=[1, 2, 3]), Error, "velocities has the shape"),
    (lambda sim: sim.attach([0, VERTICES], 1), Error, "colliders names 1 for vertex 36"),
    (lambda sim: sim.attach([0, 2 * VERTICES], "hand"), IndexError, "vertices"),
    (lambda sim: sim.detach([0.5]), TypeError, "vertices"),
    (lambda sim: Pickers(sim, "floor"), Error, "colliders.*not a sphere"),
    (lambda sim: Pickers(sim, "hand", margin=-1), Error, "margin"),
    (lambda sim: Pickers(sim, "hand").move(np.ones((3, 3))), Error, "positions has the shape"),
    (lambda sim: Pickers(sim, "hand").grab([2]), IndexError, "pickers"),
]
SAME = lying(picker("hand", [0, 0, 0.1]))


@pytest.mark.parametrize(("call", "kind", "message"), CALLS)
def test_a_bad_argument_is_named_and_changes_nothing(call, kind, message):
    sim, untouched = simulate(SAME, SAME), simulate(SAME, SAME)
    for each in (sim, untouched):
        each.set_velocities([0.3, 0, 0])
        each.step()
    with pytest.raises(kind, match=message):
        call(sim)
    for each in (sim, untouched):
        each.step()
    for name in ("positions", "velocities", "collider_poses", "collider_wrenches", "attachments", "time"):
        assert_array_equal(getattr(sim, name), getattr(untouched, name))


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"scenes": []}, Error, "scenes is empty"),
        ({"scenes": 3}, TypeError, "scenes"),
        ({"scenes": [patch(), None]}, TypeError, r"scenes\[1\]"),
        ({"scenes": ["missing.json"]}, Error, r"scenes\[0\].*missing.json"),
        ({"scenes": [patch(), patch(scale=0)]}, Error, r"scenes\[1\]: cloths.0.scale is 0"),
        ({"scenes": [patch(np.nan)]}, Error, r"scenes\[0\].cloths.0.translate.2 is nan"),
        ({"scenes": [patch(scale=object())]}, TypeError, "cloths.0.scale"),
        ({"scenes": [{"cloths": [{"mesh": (TRIANGLE, [[0, 1, 3]])}]}]}, IndexError, r"mesh triangles\[0, 2\] is 3"),
        ({"scenes": [{"cloths": [{"mesh": (TRIANGLE, [0, 1, 2])}]}]}, Error, "mesh has triangles of the shape"),
        ({"scenes": [{"cloths": [{"mesh": (LAST_IS_NAN, [[0, 1, 2]])}]}]}, Error, "mesh vertices.* is nan"),
        ({"scenes": [{"cloths": [{"mesh": TRIANGLE}]}]}, Error, "mesh has no faces"),
        ({"scenes": [patch()], "device": "tpu"}, Error, 'device "tpu"'),
        ({"scenes": [patch()], "device": 0}, TypeError, "device"),
        ({"scenes": [patch()], "threads": -1}, Error, "threads"),
    ],
)
def test_a_bad_scene_or_option_is_named(arguments, kind, message):
    with pytest.raises(kind, match=message):
        sateen.Simulation(**arguments)


def test_an_empty_choice_does_nothing():
    sim = simulate(SAME)
    sim.step()
    sim.reset([])
    sim.restore(sim.save([]))
    sim.set_positions(np.empty((0, 3)), [False])
    sim.set_fabric("denim", [])
    sim.move_colliders([0, 0, 1], [])
    sim.attach([], "hand")
    assert sim.time[0] == 1 / 60
