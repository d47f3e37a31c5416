"""Robots in tasks: their control, their grips, their cameras and their experts."""

import dataclasses
import json
import shutil
from pathlib import Path

import gymnasium
import h5py
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import sateen
from sateen import robots
from sateen.tasks import ClothEnv, ClothVectorEnv, Expert, record

ALOHA, FRANKA = "robots/aloha/bimanual_viperx_transfer_cube.xml", "robots/franka_hand/hand.xml"
SEEING = {"observe": ["image", "depth", "mask", "flow", "point_cloud"], "image_size": (32, 24), "cloud_points": 9}


def episode(env, seed=0):
    """Yields each observation and info."""
    expert, observation, is_over = Expert(env), env.reset(seed=seed)[0], False
    while not is_over:
        observation, _, succeeded, truncated, info = env.step(expert(observation))
        is_over = succeeded or truncated
        yield observation, info


def own_robot(folder, *edits, **keys):
    """The built-in robot as a user's own files, with some edits to its arm."""
    duo = robots.read("duo")
    shutil.copytree(Path(duo.model).parent, folder, dirs_exist_ok=True)
    text = (folder / "duo_arm.xml").read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (folder / "duo_arm.xml").write_text(text)
    (folder / "robot.json").write_text(json.dumps(dataclasses.asdict(duo) | {"model": "duo.xml"} | keys))
    return folder / "robot.json"


@pytest.mark.parametrize("robot", ["duo", ALOHA, FRANKA])
def test_each_robot_folds_a_towel_by_friction_alone(robot, local, shared):
    env = gymnasium.make("Sateen/FoldTowel-v0", robot=robot if robot == "duo" else shared(robot), **local)
    carried = []
    for observation, info in episode(env):  # noqa: B007
        assert (env.unwrapped.sim.attachments == -1).all()
        if observation["holding"].all() and observation["tools"][:, 2].min() > 0.05:
            carried.append(observation)
    assert info["is_success"]
    corners = observation["key_points"]
    assert np.linalg.norm(corners[[0, 1]] - corners[[3, 2]], axis=1).max() < 0.035
    assert len(carried) > 3
    assert {layers for each in carried for layers in each["layers"]} <= {1, 2}
    assert np.median([each["slip"] for each in carried]) < 0.002
    assert all((each["held_cloth"] == 0).all() for each in carried)


@pytest.mark.parametrize("task", ["hang_towel", "take_from_pile", "fold_tshirt", "fold_trousers", "flatten_towel"])
def test_each_expert_does_its_task(task, local):
    env = ClothEnv(task, crumpled_starts=1, **local)
    assert env.reset(seed=0)[1]["progress"] < 0.6
    *_, (_, info) = episode(env)
    assert info["is_success"] and not info["failed"]


def test_a_grip_presses_with_its_servos_force_and_slips_when_the_cloth_is_held_back(local, drag_task):
    env = ClothEnv(drag_task, control="tools", **local)
    for observation, _ in episode(env):
        if observation["holding"].any():
            break
    arm, tools = observation["holding"].argmax(), observation["tools"].copy()
    tools[arm, 2], tools[arm, 7] = 0.02, 0
    for _ in range(8):
        observation = env.step(tools.ravel())[0]
    # The squeeze of 6 N, and 600 N/m over each finger's half of the opening.
    assert observation["grip_force"][arm] == pytest.approx(6 + 600 * 0.035 * observation["tools"][arm, 7], rel=0.1)
    assert (observation["layers"][arm], observation["held_cloth"][arm]) == (2, 0)
    assert observation["slip"][arm] < 1e-3
    env.sim.attach(np.flatnonzero(env.sim.positions[:, 2] < 0.004), "table")
    slips = []
    for _ in range(20):
        tools[arm, 2] += 0.003
        observation = env.step(tools.ravel())[0]
        slips.append(observation["slip"][arm])
    assert 0.01 < max(slips) < 0.3
    assert not observation["holding"].any()


@pytest.mark.parametrize("motors", [False, True])
def test_tool_control_reaches_a_pose_also_with_motors_and_an_arms_weight(motors, local, drag_task, tmp_path):
    edits = [('<position name="elbow" joint="elbow"/>', '<motor joint="elbow" gear="2" ctrlrange="-30 30"/>')]
    robot = own_robot(tmp_path, (' gravcomp="1"', ""), *edits * motors)
    env = ClothEnv(drag_task, robot=robot, control="tools", **local)
    env.reset(seed=0)
    tools = np.array([[-0.15, 0.1, 0.1, 0, 0.8, 0.6, 0, 0.5], [0.2, -0.1, 0.25, 0, 1, 0, 0, 1]])
    for _ in range(12):
        seen = env.step(tools.ravel())[0]["tools"]
    assert seen[:, :3] == pytest.approx(tools[:, :3], abs=5e-4)
    assert np.abs((seen[:, 3:7] * tools[:, 3:7]).sum(axis=1)) == pytest.approx(1, abs=1e-4)
    assert seen[:, 7] == pytest.approx(tools[:, 7], abs=0.02)


@pytest.mark.parametrize(
    ("edit", "keys", "message"),
    [
        (('name="tool"', 'name="tip"'), {}, 'the tool "left_tool"'),
        (('<body name="finger_b"', '<body name="thumb"'), {}, 'the finger "left_finger_b"'),
        (('<position name="elbow" joint="elbow"/>', ""), {}, 'no actuator on its joint "left_elbow"'),
        (("<worldbody>", "<worldbody><oops/>"), {}, "oops"),
        (("", ""), {"table": "desk"}, 'no geom "desk"'),
        (("", ""), {"cameras": ["chin"]}, 'no camera "chin"'),
        (("", ""), {"centre": [0, 2, 0]}, "short of the table"),
        (("", ""), {"center": [0, 0, 0]}, 'the key "center"'),
        (("", ""), {"arms": [{"name": "one", "tool": "left_tool"}]}, 'lacks the key "fingers"'),
        (("", ""), {"arms": [{"name": "one", "tool": "left_tool", "fingers": ["a", "b"]}]}, "needs 2 arms"),
    ],
)
def test_what_a_robot_lacks_is_named(edit, keys, message, local, tmp_path):
    with pytest.raises(sateen.Error, match=message):
        ClothEnv("fold_towel", robot=own_robot(tmp_path, edit, **keys), **local)


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
def test_a_robots_environment_passes_the_checker(local, drag_task):
    check_env(ClothEnv(drag_task, render_mode="rgb_array", **SEEING, **local), skip_render_check=True)


def test_an_action_that_is_not_finite_fails_its_world_alone(local, drag_task):
    together, alone = ClothVectorEnv(drag_task, 2, **SEEING, **local), ClothEnv(drag_task, **SEEING, **local)
    together.reset(seed=4)
    alone.reset(seed=5)
    expert = Expert(together)
    for step in range(20):
        actions = expert()
        if step == 3:
            actions[0, 9] = np.inf
            with pytest.warns(UserWarning, match=r"actions\[0, 9\] is inf"):
                seen, _, _, truncated, info = together.step(actions)
            assert truncated.tolist() == info["failed"].tolist() == [True, False]
            assert together.faults == ["actions[0, 9] is inf", ""]
        else:
            seen, *_, info = together.step(actions)
            assert not info["failed"].any()
        assert data_equivalence({name: values[1] for name, values in seen.items()}, alone.step(actions[1])[0], True)


@pytest.mark.parametrize("name", ["top", "left_wrist"])
def test_a_camera_sees_the_depth_that_mujocos_rays_find(name, local, shared):
    settings = {"observe": ["depth", "mask"], "image_size": (40, 30), "depth_sensor": False, "randomise": []}
    env = ClothEnv("fold_towel", robot=shared(ALOHA), cameras=[name], **settings, **local)
    seen = [observation for _, (observation, _) in zip(range(6), episode(env), strict=False)][-1]
    model, data = env._rig.cell.model, env._rig.arms.datas[0]
    mujoco.mj_forward(model, data)
    camera, pitch = data.camera(name), np.tan(np.radians(model.camera(name).fovy[0] / 2)) / 15
    errors = []
    for row, column in np.argwhere(seen[f"{name}_mask"][..., 0] > 0):
        ray = camera.xmat.reshape(3, 3) @ [(column - 19.5) * pitch, (14.5 - row) * pitch, -1]
        depth = mujoco.mj_ray(model, data, camera.xpos, ray, None, 1, -1, np.zeros(1, np.int32))
        errors += [abs(depth - seen[f"{name}_depth"][row, column, 0])] * (depth > 0)
    assert len(errors) > 200
    assert np.quantile(errors, 0.99) < 1e-5


def test_each_kind_of_randomising_changes_the_picture_and_keeps_its_range(local, drag_task):
    def pictures(randomise):
        env = ClothEnv(drag_task, randomise=randomise, cameras=["top"], observe=["image"], image_size=(48, 36), **local)
        return env, [env.reset(seed=seed)[0]["top_image"] for seed in (1, 2)]

    assert np.array_equal(*pictures([])[1])
    for kind in ("pose", "colours", "lights", "cameras", "textures"):
        assert not np.array_equal(*pictures([kind])[1]), kind
    env, _ = pictures({"cameras": {"shift": (0.1, 0.11)}, "table": {"friction": (0.7, 0.71)}})
    assert env.camera.position[0] - [0, 0, 0.9] == pytest.approx(0.105, abs=0.005)
    assert 0.7 <= env._rig.table_frictions[0] <= 0.71


def test_a_robots_episodes_are_recorded_for_robomimic_too(local, tmp_path):
    envs = gymnasium.make_vec("Sateen/FoldTowel-v0", 2, seconds=0.3, cameras=["top"], **SEEING, **local)
    assert record(envs, Expert(envs), tmp_path / "demos.hdf5", 3) == [False] * 3
    with h5py.File(tmp_path / "demos.hdf5") as file:
        assert file["data/demo_2/actions"].shape == (3, 14)
        assert file["data/demo_2/obs/scaled_top_depth"][:].max() <= 1
