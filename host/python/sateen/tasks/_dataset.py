"""An HDF5 file of episodes, in the layout that robomimic reads."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._native import Error
from sateen.tasks._rig import Observation

VERSION = 1


@dataclass
class Episode:
    seed: int
    observations: list[Observation]  # one more than the actions
    actions: list[NDArray[np.float32]] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    success: bool = False
    failed: bool = False


class Dataset:
    def __init__(self, path: str | os.PathLike[str], env_args: str, resume: bool) -> None:
        try:
            import h5py
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("recording needs h5py: pip install 'sateen[h5py]'") from error
        path = Path(path)
        if path.exists():
            if not resume:
                raise FileExistsError(f"{path} exists: give another path, or resume=True to add to it")
            with h5py.File(path, "r") as file:
                _check_fit(path, file, env_args)
            self._file = h5py.File(path, "r+")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = h5py.File(path, "x")
            attributes = {"version": VERSION, "sateen": _native.version, "env_args": env_args, "total": 0}
            self._file.create_group("data").attrs.update(attributes)
        self._data = self._file["data"]
        self._data.attrs.modify("total", sum(int(demo.attrs["num_samples"]) for demo in self._data.values()))
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def successes(self) -> dict[int, bool]:
        """Of the episodes in the file, by seed."""
        return {int(demo.attrs["seed"]): bool(demo.attrs["success"]) for demo in self._data.values()}

    def add(self, episode: Episode) -> None:
        # The group gets its name only once it is on the disk, so a process that is killed leaves no half episode.
        demo = self._file.create_group(None)
        steps = len(episode.actions)
        demo.attrs.update(
            {"num_samples": steps, "seed": episode.seed, "success": episode.success, "failed": episode.failed}
        )
        demo["actions"] = np.array(episode.actions)
        # robomimic reads these, which only its own simulators have.
        demo["states"] = np.zeros((steps, 0))
        demo["rewards"] = np.array(episode.rewards)
        demo["dones"] = (np.arange(steps) == steps - 1).astype(np.int64)
        for name in episode.observations[0]:
            values = np.array([observation[name] for observation in episode.observations])
            # Training reads pictures one at a time.
            packing = {"compression": "gzip", "chunks": (1, *values.shape[1:])} if values.ndim > 3 else {}
            demo.create_dataset(f"obs/{name}", data=values[:-1], **packing)
            demo.create_dataset(f"next_obs/{name}", data=values[1:], **packing)
        self._file.flush()
        number = max((int(name.removeprefix("demo_")) for name in self._data), default=-1) + 1
        self._data[f"demo_{number}"] = demo
        self._data.attrs.modify("total", self._data.attrs["total"] + steps)
        self._file.flush()


def _check_fit(path: Path, file: Any, env_args: str) -> None:
    attributes = file["data"].attrs if "data" in file else {}
    if "sateen" not in attributes or attributes["version"] > VERSION:
        raise Error(f"{path} is not a recording that this version of Sateen can add to: give another path")
    if json.loads(attributes["env_args"]) != json.loads(env_args):
        raise Error(f"{path} was recorded with other env_args: make the same environment, or give another path")
