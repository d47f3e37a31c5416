"""Runs a task's script as a policy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals
from sateen._native import Error
from sateen.tasks._environments import ClothEnv, unwrapped
from sateen.tasks._episodes import Episodes, Flags
from sateen.tasks._hands import Hands
from sateen.tasks._rig import Observation
from sateen.tasks._task import Steps, Task

if TYPE_CHECKING:
    from sateen.robots import Grip
    from sateen.robots._arms import Arms
    from sateen.tasks._arm_rig import ArmRig

_OVER = object()


class Script:
    """One episode of one world."""

    def __init__(self, task: Task, arms: "Arms", world: int) -> None:
        self._task, self._arms, self._world = task, arms, world
        self._hands = Hands(task, arms.homes, arms.home_yaws, arms.bases, [limb.stroke for limb in arms.limbs])
        self._steps: Steps | None = None
        self.has_ended = False

    def action(self, cloths: Sequence[Reals], grips: Sequence["Grip"]) -> Reals:
        hands, arms = self._hands, self._arms
        hands.sense(cloths, arms.tools(self._world), grips)
        self._steps = self._steps or self._task.expert(hands)
        self.has_ended = next(self._steps, _OVER) is _OVER
        tools = arms.tools_at(hands.goals, hands.yaws, hands.leans, hands.openings)
        return arms.joints_for(self._world, tools) if self._task.settings.control == "joints" else tools


class Scripts:
    """One for each world, which starts anew with its episode."""

    def __init__(self, episodes: Episodes) -> None:
        if episodes.task.settings.robot == "pickers":
            raise Error("experts move robots, and this task has pickers: choose a task with a robot")
        self._episodes = episodes
        self._rig: ArmRig = episodes.rig  # type: ignore[assignment]
        self._begun = np.full(len(episodes.sim), -1)
        self._running: dict[int, Script] = {}
        self.ended: Flags = np.zeros(len(episodes.sim), dtype=bool)

    def actions(self, acting: Flags) -> NDArray[np.float32]:
        """A script that has ended holds still."""
        episodes, arms, space = self._episodes, self._rig.arms, self._rig.action_space
        points, actions = episodes.points(), np.zeros((len(acting), *space.shape))
        for world in np.flatnonzero(acting).tolist():
            if self._begun[world] != episodes.begun[world]:
                self._begun[world] = episodes.begun[world]
                self._running[world] = Script(episodes.task, arms, world)
            cloths = np.split(points[world], episodes.firsts[1:-1])
            actions[world] = self._running[world].action(cloths, self._rig.grips[world])
            self.ended[world] = self._running[world].has_ended
        return np.asarray(np.clip(actions, space.low, space.high), dtype=np.float32)


class Expert:
    """The scripted policy of an environment's task. It reads the simulation, and not the observation.

    Call it once for each step, of a single or a vector environment.
    """

    def __init__(self, env: Any) -> None:
        inner = unwrapped(env)
        self._scripts, self._is_single = Scripts(inner._episodes), isinstance(inner, ClothEnv)

    def __call__(self, observation: Observation | None = None) -> NDArray[np.float32]:
        actions = self._scripts.actions(np.ones_like(self._scripts.ended))
        return np.asarray(actions[0]) if self._is_single else actions
