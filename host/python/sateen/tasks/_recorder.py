"""Runs a policy and records its episodes."""

import dataclasses
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from sateen._arguments import Values, any_numbers, to_numpy, whole_number
from sateen._native import Error
from sateen._signals import uninterrupted
from sateen.laundry import Item
from sateen.tasks._dataset import Dataset, Episode
from sateen.tasks._rig import Observation

Policy = Callable[[Observation], Values]

_ROBOMIMIC_GYM_TYPE = 2
# They say where and how many at a time, and change no episode.
_LOCAL_SETTINGS = ("num_envs", "vectorization_mode", "vector_kwargs", "wrappers", "device", "threads", "cache")


def plain_json(value: Any) -> Any:
    if isinstance(value, Item):
        raise Error("garment must be a folder, for the recording to name it")
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else to_numpy(value).tolist()


def _env_args(env: Any) -> str:
    spec = getattr(env, "spec", None)
    if spec is None:
        raise TypeError("env has no spec: give what gymnasium.make or gymnasium.make_vec returned")
    settings = {"max_episode_steps": spec.max_episode_steps, **spec.kwargs}
    kept = {name: value for name, value in settings.items() if name not in _LOCAL_SETTINGS}
    return json.dumps({"env_name": spec.id, "type": _ROBOMIMIC_GYM_TYPE, "env_kwargs": kept}, default=plain_json)


class _Worlds:
    """Drives a single environment as a vector of one."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._single = not isinstance(env, VectorEnv)
        if not self._single and env.metadata.get("autoreset_mode") != AutoresetMode.NEXT_STEP:
            raise Error("env must have the autoreset mode NEXT_STEP")
        self.count = 1 if self._single else env.num_envs
        self._action_space = env.action_space if self._single else env.single_action_space
        seen = env.observation_space if self._single else env.single_observation_space
        self._farthest = {name: float(np.max(seen[name].high)) for name in seen.spaces if name.endswith("depth")}
        self._observation: Observation = {}

    def seen_by(self, world: int) -> Observation:
        seen = {name: np.array(part if self._single else part[world]) for name, part in self._observation.items()}
        # robomimic cuts depth off at 1.
        return seen | {f"scaled_{name}": seen[name] / far for name, far in self._farthest.items() if np.isfinite(far)}

    def reset(self, seeds: dict[int, int]) -> None:
        if self._single:
            self._observation = self._env.reset(seed=seeds[0])[0]
            return
        # At first, those that have no episode to record need a start too.
        options = {"reset_mask": np.isin(np.arange(self.count), list(seeds))} if self._observation else None
        self._observation = self._env.reset(seed=[seeds.get(world) for world in range(self.count)], options=options)[0]

    def step(self, policy: Policy) -> list[NDArray[Any]]:
        """Per world: the action, the reward, whether the episode has ended, in success, and in failure."""
        actions, space = any_numbers("the policy's action", policy(self._observation)), self._action_space
        if isinstance(space, Box) and actions.shape[-1:] == space.shape[-1:]:
            actions = np.where(np.isfinite(actions), np.clip(actions, space.low, space.high), actions)
        actions = actions.astype(space.dtype)
        self._observation, rewards, terminated, truncated, info = self._env.step(actions)
        results = [
            actions,
            rewards,
            terminated | truncated,
            info.get("is_success", terminated),
            info.get("failed", np.zeros_like(terminated)),
        ]
        return [np.array([result]) for result in results] if self._single else results


def _run(worlds: _Worlds, policy: Policy, seeds: Iterator[int], dataset: Dataset) -> None:
    running: dict[int, Episode] = {}
    while True:
        fresh = dict(zip((world for world in range(worlds.count) if world not in running), seeds, strict=False))
        if fresh:
            worlds.reset(fresh)
            running |= {world: Episode(seed, [worlds.seen_by(world)]) for world, seed in fresh.items()}
        if not running:
            return
        actions, rewards, ended, successes, failures = worlds.step(policy)
        with uninterrupted():
            for world, episode in list(running.items()):
                episode.observations.append(worlds.seen_by(world))
                episode.actions.append(actions[world])
                episode.rewards.append(float(rewards[world]))
                episode.success = bool(successes[world])
                episode.failed = bool(failures[world])
                if ended[world]:
                    dataset.add(running.pop(world))


def record(
    env: Any, policy: Policy, path: str | os.PathLike[str], episodes: int, seed: int = 0, *, resume: bool = False
) -> list[bool]:
    """Records episodes with the seeds seed, seed + 1, ... as HDF5, and returns whether each succeeded.

    `env` is single or vector, and `policy` takes its observation and returns its action, which is clipped to its space.
    Each episode is written as it ends. With `resume`, the seeds that the file already has are left out.
    """
    if not callable(policy):
        raise TypeError(f"policy is a {type(policy).__name__}: give a function from observations to actions")
    first = whole_number("seed", seed, 0, 2**62)
    seeds = range(first, first + whole_number("episodes", episodes, 0))
    env_args, worlds = _env_args(env), _Worlds(env)
    with closing(Dataset(path, env_args, resume)) as dataset:
        recorded = dataset.successes()
        _run(worlds, policy, (each for each in seeds if each not in recorded), dataset)
        recorded = dataset.successes()
    return [recorded[each] for each in seeds]
