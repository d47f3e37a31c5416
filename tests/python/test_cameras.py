import gc
import os
from pathlib import Path

import numpy as np
import pytest

import sateen
from sateen import Camera, Sensors, Simulation


def towel(size=(0.4, 0.2), height=0.1, up="y", colliders=({"shape": "plane"},)):
    lift = [0, height, 0] if up == "y" else [0, 0, height]
    cloth = {"sheet": {"size": list(size), "spacing": 0.05}, "translate": lift}
    return {"up": up, "cloths": [cloth], "colliders": list(colliders)}


def observed(*scenes):
    sim = Simulation(scenes, device="cpu", threads=1)
    return sim, Sensors(sim)


def above(**options):
    return Camera.look_at([0, 1, 0], [0, 0, 0], **{"size": (40, 30), **options})


def test_images_have_the_stated_shapes_and_depth_lands_on_the_cloth():
    _, sensors = observed(towel(), towel(height=0.3))
    camera = Camera.look_at([0.4, 0.9, 0.6], [0, 0.1, 0], size=(64, 48))
    colour, depth, mask = sensors.render(camera)
    assert (colour.shape, colour.dtype) == ((2, 48, 64, 3), np.uint8)
    assert (depth.shape, depth.dtype) == ((2, 48, 64), np.float32)
    assert (mask.shape, mask.dtype) == ((2, 48, 64), np.int32)
    points = camera.unproject(depth)
    for world, height in enumerate([0.1, 0.3]):
        cloth = points[world][mask[world] == 0]
        assert len(cloth) > 50
        np.testing.assert_allclose(cloth[:, 1], height, atol=1e-6)
        assert (np.abs(cloth[:, [0, 2]]) <= [0.2001, 0.1001]).all()
    np.testing.assert_allclose(points[mask == 1][:, 1], 0, atol=1e-5)
    np.testing.assert_array_equal(camera.unproject(depth[1]), points[1])


def test_the_field_of_view_is_vertical():
    camera = Camera([0, 0, 0], [2, 0, 0, 0], size=(200, 100), fov=90)
    np.testing.assert_allclose(camera.intrinsics, [50, 50, 99.5, 49.5])
    np.testing.assert_allclose(camera.unproject(np.full((100, 200), 2))[0, 0], [-3.98, -1.98, 2], rtol=1e-6)


def test_look_at_faces_the_target_with_up_at_the_top():
    eye, target, up = np.random.default_rng(0).normal(size=(3, 200, 3))
    camera = Camera.look_at(eye, target, up, size=(3, 3), fov=90)
    points = camera.unproject(np.linalg.norm(target - eye, axis=1)[:, None, None] * np.ones((3, 3)))
    np.testing.assert_allclose(points[:, 1, 1], target, atol=1e-5)
    np.testing.assert_allclose(np.sum((points[:, 1, 2] - points[:, 1, 0]) * up, axis=1), 0, atol=1e-5)
    assert (np.sum((points[:, 0, 1] - points[:, 2, 1]) * up, axis=1) > 0).all()


@pytest.mark.parametrize("eye", [(0, 0.6, 0.8), (0, 1, 0)])
def test_look_at_takes_the_scenes_up_axis(eye):
    x, y, z = eye
    upright = observed(towel())[1].render(Camera.look_at([x, y, z], [0, 0, 0]))
    camera = Camera.look_at([x, -z, y], [0, 0, 0])
    turned = observed(towel(up="z"))[1].render(camera)
    np.testing.assert_allclose(turned.depth, upright.depth, rtol=1e-5)
    np.testing.assert_allclose(camera.unproject(turned.depth)[turned.mask == 0][:, 2], 0.1, atol=1e-6)


def test_each_world_may_have_its_own_camera():
    eyes = [[0, 1, 0.2], [0.3, 0.5, 0]]
    lenses = [[30, 40, 20, 15], [20, 20, 10, 12]]
    together = observed(towel(), towel())[1].render(Camera.look_at(eyes, [0, 0, 0], size=(40, 30), intrinsics=lenses))
    _, single = observed(towel())
    for world in range(2):
        alone = single.render(Camera.look_at(eyes[world], [0, 0, 0], size=(40, 30), intrinsics=lenses[world]))
        for one, many in zip(alone, together, strict=True):
            np.testing.assert_array_equal(one[0], many[world])


def test_results_follow_the_simulation_and_outlive_it():
    rising = {"shape": "box", "size": [0.2, 0.2, 0.2], "translate": [0.4, 0, 0], "solid": False}
    rising["motion"] = [{"time": 0}, {"time": 1, "translate": [0, 1, 0]}]
    sim, sensors = observed(towel(colliders=[rising]))
    before = sensors.render(above())
    sim.step(6)
    after = sensors.render(above())
    fallen = 1 - sim.positions[:, 1].mean()
    del sim, sensors
    gc.collect()
    np.testing.assert_allclose(before.depth[before.mask == 0], 0.9, atol=1e-6)
    np.testing.assert_allclose(after.depth[after.mask == 0], fallen, atol=1e-5)
    assert fallen > 0.94
    assert before.depth[before.mask == 1].min() == pytest.approx(0.9)
    assert after.depth[after.mask == 1].min() == pytest.approx(0.8)
    assert after.colour.flags.writeable


def test_point_clouds_and_covered_area():
    _, sensors = observed(towel(), towel(size=(0.1, 0.1)))
    points, counts = sensors.point_cloud(above(), 30, seed=2**63)
    assert (points.shape, points.dtype) == ((2, 30, 3), np.float32)
    assert counts.tolist() == [30, (sensors.render(above()).mask[1] == 0).sum()]
    np.testing.assert_allclose(points[0, :, 1], 0.1, atol=1e-6)
    assert not points[1, counts[1] :].any()
    np.testing.assert_allclose(sensors.covered_area(), [0.08, 0.01], rtol=0.003)


def test_key_points_count_within_each_world():
    ball = {"shape": "sphere", "radius": 0.05, "translate": [-0.1, 0.55, -0.05]}
    sim, sensors = observed(towel(), towel(colliders=[ball]))
    keys = sensors.key_points(above(fov=90), [0, 44])
    positions, pixels, visible = keys
    np.testing.assert_array_equal(positions[1], sim.positions[[45, 89]])
    np.testing.assert_allclose(pixels[0, 0], [19.5 - 15 * 0.2 / 0.9, 14.5 - 15 * 0.1 / 0.9], atol=1e-4)
    np.testing.assert_allclose(keys.depth, 0.9, atol=1e-6)
    assert visible.dtype == bool
    assert visible.tolist() == [[True, True], [False, True]]
    assert sensors.key_points(above(), [[0], [44]]).visible.all()
    assert sensors.key_points(above(), []).pixels.shape == (2, 0, 2)


def test_colours_go_to_their_worlds():
    _, sensors = observed(towel(), towel())
    sensors.set_colours(cloths=[[[1, 0, 0]], [[0, 1, 0]]], colliders=[0, 0, 1], light=[[0, 1, 0], [0, -1, 0]])
    colour = sensors.render(above()).colour
    assert (colour[:, 15, 20] > 0).tolist() == [[True, False, False], [False, True, False]]
    assert colour[0, 0, 0, 2] > colour[1, 0, 0, 2] > colour[1, 0, 0, 0] == 0


@pytest.mark.parametrize(
    ("call", "error", "word"),
    [
        (lambda _: Camera([0, 0], [1, 0, 0, 0]), sateen.Error, "position"),
        (lambda _: Camera([0, 0, np.nan], [1, 0, 0, 0]), sateen.Error, "position"),
        (lambda _: Camera([0, 0, 0], [0, 0, 0, 0]), sateen.Error, "quaternion"),
        (lambda _: Camera(np.ones((2, 3)), np.ones((3, 4))), sateen.Error, "quaternion"),
        (lambda _: Camera.look_at([0, 1, 0], [0, 1, 0]), sateen.Error, "target"),
        (lambda _: above(up=[0, 0, 0]), sateen.Error, "up"),
        (lambda _: above(size=64), TypeError, "size"),
        (lambda _: above(size=(64, 0)), sateen.Error, "size"),
        (lambda _: above(fov=180), sateen.Error, "fov"),
        (lambda _: above(intrinsics=[-1, 1, 0, 0]), sateen.Error, "intrinsics"),
        (lambda _: above().unproject(np.ones((40, 30))), sateen.Error, "depth"),
        (lambda _: Sensors(None), TypeError, "sim"),
        (lambda sensors: sensors.render("top"), TypeError, "camera"),
        (lambda sensors: sensors.render(Camera(np.ones((3, 3)), [1, 0, 0, 0])), sateen.Error, "camera.position"),
        (lambda sensors: sensors.point_cloud(above(), 0), sateen.Error, "count"),
        (lambda sensors: sensors.point_cloud(above(), 8, seed=0.5), TypeError, "seed"),
        (lambda sensors: sensors.key_points(above(), [9]), IndexError, "vertices.*world 1"),
        (lambda sensors: sensors.key_points(above(), [0.5]), TypeError, "vertices"),
        (lambda sensors: sensors.key_points(above(), [[0]] * 3), sateen.Error, "vertices"),
        (lambda sensors: sensors.set_colours(cloths=np.ones((3, 3))), sateen.Error, "cloths"),
        (lambda sensors: sensors.set_colours([0, 0, 0], colliders=[255, 0, 0]), sateen.Error, "colliders"),
        (lambda sensors: sensors.set_colours([0, 0, 0], light=[0, 0, 0]), sateen.Error, "light"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(call, error, word):
    _, sensors = observed(towel(), towel(size=(0.1, 0.1)))
    before = sensors.render(above())
    with pytest.raises(error, match=word):
        call(sensors)
    np.testing.assert_array_equal(sensors.render(above()).colour, before.colour)


def distances_to(corners, points):
    """From each point to the nearest triangle that it lies over."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    distances = np.abs(points @ normals.T - np.sum(normals * corners[:, 0], axis=1))
    for k in range(3):
        inward = np.cross(normals, corners[:, k] - corners[:, k - 1])
        inward /= np.linalg.norm(inward, axis=1, keepdims=True)
        distances[points @ inward.T < np.sum(inward * corners[:, k], axis=1) - 1e-6] = np.inf
    return distances.min(axis=1)


@pytest.mark.skipif("SATEEN_DATA" not in os.environ, reason="SATEEN_DATA is not set")
def test_depth_of_a_real_t_shirt_lands_on_its_mesh():
    mesh = Path(os.environ["SATEEN_DATA"], "garments/diffcloth/tshirt1900.obj")
    sim, sensors = observed({"cloths": [{"mesh": str(mesh), "scale": 0.06}]})
    middle = sim.positions.mean(axis=0)
    camera = Camera.look_at(middle + np.array([0.5, 0.4, 0.8]), middle, size=(96, 96))
    images = sensors.render(camera)
    points = camera.unproject(images.depth)[images.mask == 0]
    assert len(points) > 1000
    assert distances_to(sim.positions[sim.triangles].astype(float), points).max() < 1e-6
