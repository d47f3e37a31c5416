"""The episodes that a data set has stored."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from sateen._archives import read_archive
from sateen._arguments import whole_number
from sateen._native import Error
from sateen.collect._collector import stored_episodes
from sateen.collect._folder import request_in
from sateen.collect._takes import EPISODE, Stage, Take
from sateen.results import File


def read_episode(folder: File, episode: int) -> Take:
    """Its `seed`, `success` and `actions`; and before and after each, `positions`, `qpos` and all signals."""
    for _, file in itertools.islice(stored_episodes(Path(folder)), whole_number("episode", episode, 0), None):
        assert file is not None
        return read_archive(file, EPISODE)
    raise Error(f"{folder} has no episode {episode}")


def replay(folder: File, episode: int, device: str = "auto", **paths: Any) -> bool:
    """Takes a stored episode's actions again. Returns whether cloth and robot had the same bits at every step.

    `paths` give the robot or the garment, where it has moved.
    """
    take, stage = (
        read_episode(folder, episode),
        Stage(request_in(Path(folder)).moved(paths), 1, device, 0, observed=False),
    )
    running = stage.begin([int(take["seed"])])
    for step, (positions, qpos) in enumerate(zip(take["positions"], take["qpos"], strict=True)):
        if step:
            stage.episodes.act(take["actions"][step - 1, None].astype(np.float64), running)
        if not (np.array_equal(stage.positions()[0], positions) and np.array_equal(stage.rig.arms.datas[0].qpos, qpos)):
            return False
    return True
