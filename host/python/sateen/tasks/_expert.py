"""Runs a task's script as a policy."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sateen._native import Error
from sateen.tasks._environments import ClothEnv, ClothVectorEnv
from sateen.tasks._episodes import Episodes, Flags
from sateen.tasks._hands import Hands
from sateen.tasks._rig import Observation
from sateen.tasks._task import Steps, Task

if TYPE_CHECKING:
    from sateen.tasks._arm_rig import ArmRig

_OVER = object()


class Scripts:
    """One for each world, which starts anew with its episode."""

    def __init__(self, episodes: Episodes) -> None:
        if episodes.task.settings.robot == "pickers":
            raise Error("experts move robots, and this task has pickers: choose a task with a robot")
        self._episodes = episodes
        self._rig: ArmRig = episodes.rig  # type: ignore[assignment]
        self._begun = np.full(len(episodes.sim), -1)
        self._running: dict[int, tuple[Hands, Steps]] = {}
        self.ended: Flags = np.zeros(len(episodes.sim), dtype=bool)

    def actions(self, acting: Flags) -> NDArray[np.float32]:
        """A script that has ended holds still."""
        from sateen.robots._arms import pointing_down

        episodes, arms, space = self._episodes, self._rig.arms, self._rig.action_space
        points, actions = episodes.points(), np.zeros((len(acting), *space.shape))
        for world in np.flatnonzero(acting).tolist():
            if self._begun[world] != episodes.begun[world]:
                self._begun[world] = episodes.begun[world]
                hands = Hands(
                    episodes.task, arms.homes, arms.home_yaws, arms.bases, [limb.stroke for limb in arms.limbs]
                )
                self._running[world] = hands, _script(episodes.task, hands)
            hands, script = self._running[world]
            hands.sense(np.split(points[world], episodes.firsts[1:-1]), arms.tools(world), self._rig.grips[world])
            self.ended[world] = next(script, _OVER) is _OVER
            tools = np.column_stack([hands.goals, [pointing_down(yaw) for yaw in hands.yaws], hands.openings]).ravel()
            actions[world] = arms.joints_for(world, tools) if episodes.task.settings.control == "joints" else tools
        return np.asarray(np.clip(actions, space.low, space.high), dtype=np.float32)


def _script(task: Task, hands: Hands) -> Steps:
    """It begins only once the hands have sensed."""
    yield from task.expert(hands)


class Expert:
    """The scripted policy of an environment's task. It reads the simulation, and not the observation.

    Call it once for each step, of a single or a vector environment.
    """

    def __init__(self, env: Any) -> None:
        inner = getattr(env, "unwrapped", env)
        if not isinstance(inner, ClothEnv | ClothVectorEnv):
            raise TypeError(f"env is a {type(inner).__name__}: give one of Sateen's environments")
        self._scripts, self._is_single = Scripts(inner._episodes), isinstance(inner, ClothEnv)

    def __call__(self, observation: Observation | None = None) -> NDArray[np.float32]:
        actions = self._scripts.actions(np.ones_like(self._scripts.ended))
        return np.asarray(actions[0]) if self._is_single else actions
