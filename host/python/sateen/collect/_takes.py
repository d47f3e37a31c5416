"""A worker's part: it plays episodes, draws those that are kept, and leaves each in a folder of its own."""

import contextlib
import dataclasses
import functools
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray

from sateen._archives import Format, read_archive, replacing, write_archive
from sateen._arguments import to_numpy
from sateen._native import Error
from sateen.collect._request import Request
from sateen.collect._video import Video
from sateen.tasks import Settings
from sateen.tasks._arm_rig import ArmRig
from sateen.tasks._catalogue import make_task
from sateen.tasks._episodes import Episodes, Flags
from sateen.tasks._expert import Scripts

EPISODE = Format("stored episode", 1)
VERDICT, STATES = "verdict.json", "states.npz"
_GRACE = 1.0  # s beyond the task's dwell, for which cloth may still settle after the expert has ended

Take: TypeAlias = dict[str, NDArray[Any]]


def seen_file(take: Path, observation: str) -> Path:
    """In a take's folder: a video, or else the bare values of frame after frame."""
    return take / observation.encode().hex()


class Stage:
    """Some worlds of a request's task."""

    def __init__(self, request: Request, worlds: int, device: str, threads: int, *, observed: bool) -> None:
        settings = Settings(**request.settings, device=device, threads=threads)
        task = make_task(request.task, settings if observed else dataclasses.replace(settings, observe=()))
        self.episodes = Episodes(task, worlds)
        assert isinstance(self.episodes.rig, ArmRig)
        self.rig: ArmRig = self.episodes.rig

    def begin(self, seeds: Sequence[int]) -> Flags:
        """As an environment's reset does. Returns the worlds that are in use."""
        self.episodes.begin({world: seeding.np_random(seed)[0] for world, seed in enumerate(seeds)})
        return np.arange(len(self.rig.sim)) < len(seeds)

    def positions(self) -> NDArray[np.float32]:
        return np.array(to_numpy(self.rig.sim.positions)).reshape(len(self.rig.sim), -1, 3)


def play(stage: Stage, seeds: Sequence[int]) -> list[tuple[str, Take]]:
    """Each episode's outcome, and its rows: one for each action, and one more for all else."""
    episodes, task = stage.episodes, stage.episodes.task
    running, scripts = stage.begin(seeds), Scripts(episodes)
    rows: list[dict[str, list[Any]]] = [{"actions": []} for _ in seeds]
    outcomes, idle = [""] * len(seeds), np.zeros(len(running))
    for step in range(task.steps + 1):
        outcome, positions, faults = episodes.outcome(running & (step > 0)), stage.positions(), episodes.faults()
        for world in np.flatnonzero(running):
            now = {name: values[world] for name, values in outcome.observation.items()}
            now |= {"positions": positions[world], "qpos": stage.rig.arms.datas[world].qpos.copy()}
            for name, value in (now | {"progress": outcome.progress[world]}).items():
                rows[world].setdefault(name, []).append(value)
            is_over = step == task.steps or idle[world] > (task.dwell + _GRACE) * task.settings.fps
            # A refused action's message names its world, which depends on how the work is spread.
            fault = "non_finite_action" if faults[world].startswith("actions") else faults[world]
            outcomes[world] = fault or ("success" if outcome.success[world] else "missed" if is_over else "")
            running[world] = not outcomes[world]
        if not running.any():
            break
        actions = scripts.actions(running)
        idle += scripts.ended
        episodes.act(actions.astype(np.float64), running)
        for world in np.flatnonzero(running):
            rows[world]["actions"].append(actions[world])
    return [
        (
            outcome,
            {name: np.array(values) for name, values in {**own, "seed": seed, "success": outcome == "success"}.items()},
        )
        for seed, outcome, own in zip(seeds, outcomes, rows, strict=True)
    ]


def draw(stage: Stage, takes: Sequence[Take], folders: Sequence[Path]) -> list[dict[str, Any]]:
    """Writes the videos and what else the cameras sense. Returns each one's statistics of its videos."""
    rig, settings = stage.rig, stage.episodes.task.settings
    stage.begin([int(take["seed"]) for take in takes])
    shapes = stage.positions().shape[1:], rig.arms.datas[0].qpos.shape
    if any((take["positions"].shape[1:], take["qpos"].shape[1:]) != shapes for take in takes):
        raise Error("the stored episodes have another cloth or robot than their task has now")
    filmed = [f"{name}_image" for name in rig.studio.names if "image" in settings.observe]
    with contextlib.ExitStack() as stack:
        videos = [
            {
                name: stack.enter_context(Video(seen_file(folder, name), settings.fps, rig.studio.size))
                for name in filmed
            }
            for folder in folders
        ]
        for step in range(max(len(take["actions"]) for take in takes)):
            worlds = [world for world, take in enumerate(takes) if step < len(take["actions"])]
            if step:
                rig.studio.begin_step(np.array(worlds, dtype=np.int32))
            rig.sim.set_positions(np.array([takes[world]["positions"][step] for world in worlds]), worlds)
            for world in worlds:
                rig.arms.datas[world].qpos[:] = takes[world]["qpos"][step]
            for name, values in rig.studio.observe().items():
                for world in worlds:
                    if name in videos[world]:
                        videos[world][name].add(values[world])
                    else:
                        with seen_file(folders[world], name).open("ab") as file:
                            values[world].tofile(file)
    return [{name: video.statistics() for name, video in own.items()} for own in videos]


@functools.lru_cache(maxsize=2)
def _stage(request: str, worlds: int, device: str, threads: int, observed: bool) -> Stage:
    return Stage(Request.parse(request), worlds, device, threads, observed=observed)


def record(text: str, home: Path, seeds: Mapping[int, Path | None], worlds: int, device: str, threads: int) -> None:
    """Leaves the folder `home`/SEED for each, which appears whole. A seed that has a file is drawn from that."""
    request, where = Request.parse(text), (text, worlds, device, threads)
    if request.source is None:
        played = play(_stage(*where, False), list(seeds))
    else:
        stored = [read_archive(file, EPISODE) for file in seeds.values() if file]
        played = [("success" if take["success"] else "missed", take) for take in stored]
    folders = [Path(tempfile.mkdtemp(prefix="part-", dir=home)) for _ in played]
    kept = [
        k
        for k, (outcome, _) in enumerate(played)
        if outcome == "success" or (outcome == "missed" and request.keep_failures)
    ]
    films = draw(_stage(*where, True), [played[k][1] for k in kept], [folders[k] for k in kept]) if kept else []
    for k, (seed, (outcome, take), folder) in enumerate(zip(seeds, played, folders, strict=True)):
        if k in kept:
            write_archive(folder / STATES, EPISODE, take)
        verdict = {
            "seed": seed,
            "outcome": outcome,
            "kept": k in kept,
            "videos": films[kept.index(k)] if k in kept else {},
        }
        with replacing(folder / VERDICT) as partial:
            partial.write_text(json.dumps(verdict))
        try:
            folder.rename(home / str(seed))
        except OSError:
            if not (home / str(seed)).exists():
                raise
            shutil.rmtree(folder)  # a task that Ray took for lost has delivered after all
