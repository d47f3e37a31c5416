"""Gymnasium's two interfaces to the tasks."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sateen._arguments import Reals, Values, any_numbers, numbers, selection, whole_number
from sateen._native import Error
from sateen.cameras import Camera
from sateen.tasks._catalogue import make_task
from sateen.tasks._episodes import Episodes, Flags, Outcome
from sateen.tasks._rig import Observation
from sateen.tasks._settings import Settings, check_choice

Info = dict[str, Any]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": Settings.fps}


def _actions(name: str, actions: Reals, shape: tuple[int, ...]) -> Reals:
    if actions.shape != shape:
        raise Error(f"{name} has the shape {actions.shape}: give {shape}")
    return actions.reshape(-1, shape[-1])


def _info(outcome: Outcome) -> dict[str, NDArray[Any]]:
    return {"progress": outcome.progress.copy(), "is_success": outcome.success.copy(), "failed": outcome.failed.copy()}


def _masked(info: Info, worlds: Flags) -> Info:
    """Gymnasium marks the worlds for which each entry is there, and has zeros for the others."""
    entries = {name: np.where(worlds, values, np.zeros_like(values)) for name, values in info.items()}
    return entries | {f"_{name}": worlds.copy() for name in info}


class _Front:
    """What the two environments share."""

    metadata: dict[str, Any]

    def _open(self, task: str, worlds: int, render_mode: str | None, settings: dict[str, Any]) -> None:
        check_choice("render_mode", render_mode, (None, "rgb_array"))
        self.task = make_task(task, Settings(**settings))
        self._episodes = Episodes(self.task, worlds)
        self._rig = self._episodes.rig
        self._own_limit = np.inf if self.task.robot == self.task.settings.robot == "pickers" else self.task.steps
        self.sim = self._episodes.sim
        self.key_points = self._rig.key_points
        self.metadata = self.metadata | {"render_fps": self.task.settings.fps}

    @property
    def camera(self) -> Camera:
        return self._rig.camera

    @property
    def faults(self) -> list[str]:
        """Per world: why its episode has failed, or nothing."""
        return self._episodes.faults()


class ClothEnv(_Front, gymnasium.Env[Observation, Any]):
    """One world of a task. docs/tasks.md lists the settings."""

    metadata = _METADATA

    def __init__(self, task: str, render_mode: str | None = None, **settings: Any) -> None:
        self._open(task, 1, render_mode, settings)
        self.render_mode = render_mode
        self.observation_space = self._rig.observation_space
        self.action_space = self._rig.action_space
        self._steps: int | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._episodes.begin({0: self.np_random})
        self._steps = 0
        return self._observe(acted=False)

    def step(self, action: Values) -> tuple[Observation, float, bool, bool, Info]:
        if self._steps is None:
            raise ResetNeeded("call reset() before step()")
        self._episodes.act(
            _actions("action", numbers("action", action), self._rig.action_space.shape), np.array([True])
        )
        observation, info = self._observe(acted=True)
        self._steps += 1
        return (
            observation,
            info["progress"] - 1,
            info["is_success"],
            info["failed"] or self._steps >= self._own_limit,
            info,
        )

    def render(self) -> Any:
        return self._rig.picture()[0] if self.render_mode else None

    def _observe(self, acted: bool) -> tuple[Observation, Info]:
        outcome = self._episodes.outcome(np.array([acted]))
        observation = {name: values[0] for name, values in outcome.observation.items()}
        return observation, {name: values.item() for name, values in _info(outcome).items()}


class ClothVectorEnv(_Front, VectorEnv[Observation, Any, NDArray[Any]]):
    """Many worlds of a task in one simulation. A world whose episode has ended resets at the next step."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1)
        self._limit = (
            np.inf if max_episode_steps in (None, -1) else whole_number("max_episode_steps", max_episode_steps, 1)
        )
        self._open(task, self.num_envs, render_mode, settings)
        self.render_mode = render_mode
        self.single_observation_space = self._rig.observation_space
        self.single_action_space = self._rig.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._generators: dict[int, np.random.Generator] = {}
        self._steps = np.zeros(self.num_envs, dtype=int)
        self._ended = np.zeros(self.num_envs, dtype=bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """World i takes seed + i, or entry i of a list. The option "reset_mask" chooses worlds."""
        seeds = self._seeds(seed)
        worlds = selection("reset_mask", (options or {}).get("reset_mask"), self.num_envs).tolist()
        for world in worlds:
            if seeds[world] is not None or world not in self._generators:
                self._generators[world] = seeding.np_random(seeds[world])[0]
        super().reset(seed=seeds[0])
        self._begin(worlds)
        outcome = self._episodes.outcome(np.zeros(self.num_envs, dtype=bool))
        return outcome.observation, _masked(_info(outcome), np.isin(np.arange(self.num_envs), worlds))

    def step(self, actions: Values) -> tuple[Observation, Reals, Flags, Flags, Info]:
        if len(self._generators) < self.num_envs:
            raise ResetNeeded("call reset(), for all worlds, before step()")
        acted, shape = ~self._ended, (self.num_envs, *self._rig.action_space.shape)
        self._episodes.act(_actions("actions", any_numbers("actions", actions), shape), acted)
        self._steps += 1
        self._begin(np.flatnonzero(self._ended).tolist())
        outcome = self._episodes.outcome(acted)
        truncated = outcome.failed | (self._steps >= min(self._limit, self._own_limit))
        self._ended = outcome.success | truncated
        rewards = np.where(acted, outcome.progress - 1, 0)
        return (
            outcome.observation,
            rewards,
            outcome.success,
            truncated,
            _masked(_info(outcome), np.ones(self.num_envs, dtype=bool)),
        )

    def render(self) -> Any:
        return tuple(self._rig.picture()) if self.render_mode else None

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None or np.ndim(seed) == 0:
            first = None if seed is None else whole_number("seed", seed, 0, 2**128)
            return [None if first is None else first + world for world in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise Error(f"seed lists {len(seed)}: give one for each of the {self.num_envs} worlds")
        return [None if each is None else whole_number("seed", each, 0, 2**128) for each in seed]

    def _begin(self, worlds: list[int]) -> None:
        self._episodes.begin({world: self._generators[world] for world in worlds})
        self._steps[worlds] = 0
        self._ended[worlds] = False


def unwrapped(env: Any) -> ClothEnv | ClothVectorEnv:
    inner = getattr(env, "unwrapped", env)
    if not isinstance(inner, ClothEnv | ClothVectorEnv):
        raise TypeError(f"env is a {type(inner).__name__}: give one of Sateen's environments")
    return inner
