import json
import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import gymnasium
import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sateen
from sateen.tasks import record
from sateen.tasks._dataset import Dataset

SAMPLE = Path(__file__).parent / "samples" / "recording_1.hdf5"


def make(towel, worlds=2, **settings):
    return gymnasium.make_vec("Sateen/Fold-v0", worlds, **towel | {"max_episode_steps": 2} | settings)


def overreach(observation):
    return 30 * observation["key_points"][..., :4, :2].reshape(*observation["holding"].shape[:-1], 8)


def seeds_in(path):
    with h5py.File(path) as file:
        assert file["data"].attrs["total"] == sum(len(demo["actions"]) for demo in file["data"].values())
        return {name: demo.attrs["seed"] for name, demo in file["data"].items()}


def test_the_layout_is_robomimics_and_an_episode_replays_from_it(towel, tmp_path):
    path = tmp_path / "new" / "demos.hdf5"
    assert record(make(towel, observe=["image"], image_size=(16, 12)), overreach, path, 3, seed=5) == [False] * 3
    assert seeds_in(path) == {"demo_0": 5, "demo_1": 6, "demo_2": 7}
    with h5py.File(path) as file:
        env_args, demo = json.loads(file["data"].attrs["env_args"]), file["data/demo_2"]
        assert env_args["type"] == 2
        assert demo.attrs["num_samples"] == 2
        assert demo["dones"][:].tolist() == [0, 1]
        assert np.abs(demo["actions"]).max() == 1
        assert (demo["obs/image"].shape, demo["obs/image"].dtype) == ((2, 12, 16, 3), np.uint8)
        env = gymnasium.make(env_args["env_name"], **env_args["env_kwargs"], cache=towel["cache"], device="cpu")
        before = env.reset(seed=int(demo.attrs["seed"]))[0]
        for step, action in enumerate(demo["actions"]):
            after, reward, *_ = env.step(action)
            assert reward == demo["rewards"][step]
            for name in before:
                assert_array_equal(demo["obs"][name][step], before[name])
                assert_array_equal(demo["next_obs"][name][step], after[name])
            before = after


def test_a_demo_has_states_and_a_depth_between_0_and_1(towel, tmp_path):
    record(make(towel, observe=["depth"], image_size=(16, 12)), overreach, tmp_path / "demos.hdf5", 1)
    with h5py.File(tmp_path / "demos.hdf5") as file:
        demo = file["data/demo_0"]
        assert len(demo["states"]) == 2
        assert demo["obs/scaled_depth"][:] == pytest.approx(demo["obs/depth"][:] / (20 * 0.3))


def test_actions_are_clipped_to_their_own_space(towel, tmp_path):
    env = gymnasium.make("Sateen/Fold-v0", max_episode_steps=2, **towel)
    wider = gymnasium.wrappers.RescaleAction(env, np.float32(-5), np.float32(5))
    record(wider, lambda _: [3, 9, -9, 0, 0, 0, 0, 0], tmp_path / "demos.hdf5", 1)
    with h5py.File(tmp_path / "demos.hdf5") as file:
        assert file["data/demo_0/actions"][0, :3].tolist() == [3, 5, -5]


def test_ctrl_c_while_writing_loses_no_episode_and_a_single_environment_resumes(towel, tmp_path, monkeypatch):
    path, add = tmp_path / "demos.hdf5", Dataset.add
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Dataset, "add", lambda *arguments: (signal.raise_signal(signal.SIGINT), add(*arguments)))
        record(make(towel), overreach, path, 3)
    assert seeds_in(path) == {"demo_0": 0, "demo_1": 1}
    single = gymnasium.make("Sateen/Fold-v0", max_episode_steps=2, **towel)
    assert len(record(single, overreach, path, 3, resume=True)) == 3
    assert seeds_in(path) == {"demo_0": 0, "demo_1": 1, "demo_2": 2}


def record_until_killed(towel, path):
    steps = iter(range(3))

    def policy(observation):
        if next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)
        return overreach(observation)

    record(make(towel), policy, path, 10)


def test_a_killed_process_leaves_its_finished_episodes(towel, tmp_path):
    child = multiprocessing.get_context("spawn").Process(target=record_until_killed, args=(towel, tmp_path / "demos"))
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    assert seeds_in(tmp_path / "demos") == {"demo_0": 0, "demo_1": 1}


def test_a_file_of_version_1_is_continued_and_never_overwritten(towel, tmp_path):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    with pytest.raises(FileExistsError, match="resume"):
        record(make(towel), overreach, path, 2)
    with pytest.raises(sateen.Error, match="env_args"):
        record(make(towel), overreach, path, 2, resume=True)
    assert path.read_bytes() == SAMPLE.read_bytes()
    with h5py.File(path) as file:
        env_args = json.loads(file["data"].attrs["env_args"])
    env = gymnasium.make(env_args["env_name"], **env_args["env_kwargs"], cache=towel["cache"])
    record(env, overreach, path, 2, resume=True)
    assert seeds_in(path) == {"demo_0": 0, "demo_1": 1}
