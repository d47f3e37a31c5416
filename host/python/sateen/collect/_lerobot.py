"""LeRobot's format, version 3.0. Each episode has files of its own, so that none is ever written twice."""

import itertools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from sateen._archives import replacing
from sateen._native import Error
from sateen.collect._statistics import Statistics, merged, statistics_of
from sateen.collect._takes import Stage, Take, seen_file
from sateen.collect._video import CODEC, PIXELS

_CHUNK = 1000  # files in a folder
_GROUP_BYTES = 1 << 25  # of the rows that are in memory at once
_PLACE = "chunk-{chunk_index:03d}/file-{file_index:03d}"
_DATA, _VIDEO = f"data/{_PLACE}.parquet", f"videos/{{video_key}}/{_PLACE}.mp4"
# LeRobot gives a policy all that begins with "observation", so what a real robot would not know has other names.
_SIGNALS = {
    "observation.state": "joints",
    "tools": "tools",
    "key_points": "key_points",
    "grip.cloth": "held_cloth",
    "grip.layers": "layers",
    "grip.force": "grip_force",
    "grip.slip": "slip",
}
_COUNTERS = ("frame_index", "episode_index", "index", "task_index")
# What pandas needs to make the text its index, which is where LeRobot looks.
_TASK_INDEX = {"index_columns": ["task"], "column_indexes": [], "pandas_version": "2.0.0"}


def place_of(episode: int) -> dict[str, int]:
    return {"chunk_index": episode // _CHUNK, "file_index": episode % _CHUNK}


def states_file(folder: Path, episode: int) -> Path:
    return folder / f"states/{_PLACE}.npz".format(**place_of(episode))


def _column(values: NDArray[Any]) -> Any:
    array = pa.array(values.ravel())
    for side in reversed(values.shape[1:]):
        array = pa.FixedSizeListArray.from_arrays(array, side)
    return array


def _write_table(file: Path, table: Any) -> None:
    with replacing(file) as partial:
        pq.write_table(table, partial, compression="zstd")


def _write_rows(file: Path, columns: Mapping[str, NDArray[Any]]) -> None:
    def group(rows: slice) -> Any:
        return pa.table({key: _column(values[rows]) for key, values in columns.items()})

    count = max(_GROUP_BYTES // sum(values[0].nbytes for values in columns.values()), 1)
    with replacing(file) as partial, pq.ParquetWriter(partial, group(slice(1)).schema, compression="zstd") as writer:
        for first in range(0, len(columns["index"]), count):
            writer.write_table(group(slice(first, first + count)))


def write_json(file: Path, value: object) -> None:
    with replacing(file) as partial:
        partial.write_text(json.dumps(value, indent=1))


class Schema:
    """The features of a task's episodes."""

    def __init__(self, stage: Stage) -> None:
        task, arms, studio = stage.episodes.task, stage.rig.arms, stage.rig.studio
        self._fps, self._robot, self._instruction = task.settings.fps, stage.rig.cell.robot.name, task.instruction
        self.videos = {
            name: f"observation.images.{name.replace('/', '_')}"
            for name in studio.names
            if "image" in task.settings.observe
        }
        if self.videos and (studio.size[0] % 2 or studio.size[1] % 2):
            raise Error(f"image_size is {studio.size}: a video needs an even width and height")
        if len(set(self.videos.values())) < len(self.videos):
            raise Error(f"two of the cameras {studio.names} differ only by a slash, which LeRobot does not allow")
        kinds = [kind for kind in task.settings.observe if kind != "image"]
        self._sensed = {f"{kind}.{name.replace('/', '_')}": f"{name}_{kind}" for name in studio.names for kind in kinds}
        marks = [f"{cloth}.{name}" for cloth, item in enumerate(task.layout.cloths) for name in item.landmarks]
        names = {key: [limb.name for limb in arms.limbs] for key in _SIGNALS} | {
            "action": arms.names(task.settings.control),
            "observation.state": arms.names(),
            "tools": arms.names("tools"),
            "key_points": [f"{mark}.{axis}" for mark in marks for axis in "xyz"],
        }
        scalars = {"next.reward": "float32", "next.done": "bool", "next.success": "bool", "timestamp": "float32"}
        spaces: Any = studio.spaces()
        self.features: dict[str, dict[str, Any]] = {
            **{key: {"dtype": "float32", "shape": [len(own)], "names": own} for key, own in names.items()},
            **{key: self._video_feature(*studio.size) for key in self.videos.values()},
            **{
                key: {"dtype": spaces[name].dtype.name, "shape": spaces[name].shape, "names": None}
                for key, name in self._sensed.items()
            },
            **{
                key: {"dtype": kind, "shape": [1], "names": None}
                for key, kind in (scalars | dict.fromkeys(_COUNTERS, "int64")).items()
            },
        }

    def video_file(self, folder: Path, camera: str, episode: int) -> Path:
        return folder / _VIDEO.format(video_key=self.videos[camera], **place_of(episode))

    def write_episode(self, folder: Path, episode: int, first: int, take: Take, seen: Path) -> dict[str, Statistics]:
        """`first` is the number of frames before it, and `seen` the take's folder. Returns its statistics."""
        steps = np.arange(len(take["actions"]))
        columns = {key: take[name][:-1].reshape(len(steps), -1) for key, name in _SIGNALS.items()} | {
            "action": take["actions"],
            "next.reward": take["progress"][1:] - 1,
            "next.done": steps == steps[-1],
            "next.success": (steps == steps[-1]) & take["success"],
            "timestamp": steps / self._fps,
            **dict(zip(_COUNTERS, (steps, np.full_like(steps, episode), first + steps, 0 * steps), strict=True)),
        }
        columns = {key: values.astype(self.features[key]["dtype"]) for key, values in columns.items()}
        statistics = {key: statistics_of(values) for key, values in columns.items()}
        # LeRobot reads a feature of one number as that, and not as a list.
        columns = {key: values.ravel() if values.size == len(steps) else values for key, values in columns.items()}
        for key, name in self._sensed.items():
            feature = self.features[key]
            columns[key] = np.memmap(
                seen_file(seen, name), feature["dtype"], "r", shape=(len(steps), *feature["shape"])
            )
        _write_rows(
            folder / _DATA.format(**place_of(episode)), {key: columns[key] for key in self.features if key in columns}
        )
        return statistics

    def write_meta(self, folder: Path, episodes: Iterable[Mapping[str, Any]]) -> None:
        """From the ledger's entries of the episodes, a chunk at a time."""
        statistics: dict[str, Statistics] = {}
        count = frames = 0
        entries = iter(episodes)
        while chunk := list(itertools.islice(entries, _CHUNK)):
            rows = []
            for entry in chunk:
                rows.append(self._row(entry, count, frames))
                statistics = {key: merged(statistics.get(key), own) for key, own in entry["statistics"].items()}
                count, frames = count + 1, frames + entry["length"]
            place = _PLACE.format(**place_of((count - 1) // _CHUNK))
            _write_table(folder / f"meta/episodes/{place}.parquet", pa.Table.from_pylist(rows))
        self._write_tasks(folder)
        write_json(folder / "meta/stats.json", statistics)
        info = {"codebase_version": "v3.0", "robot_type": self._robot, "fps": self._fps}
        info |= {"total_episodes": count, "total_frames": frames, "total_tasks": 1, "splits": {"train": f"0:{count}"}}
        info |= {"chunks_size": _CHUNK, "data_files_size_in_mb": 100, "video_files_size_in_mb": 200}
        paths = {"data_path": _DATA, "video_path": _VIDEO if self.videos else None}
        write_json(folder / "meta/info.json", info | paths | {"features": self.features})

    def _video_feature(self, width: int, height: int) -> dict[str, Any]:
        info = {
            "height": height,
            "width": width,
            "codec": CODEC,
            "pix_fmt": PIXELS,
            "is_depth_map": False,
            "fps": self._fps,
            "channels": 3,
        }
        return {
            "dtype": "video",
            "shape": [height, width, 3],
            "names": ["height", "width", "channels"],
            "info": {f"video.{name}": value for name, value in info.items()} | {"has_audio": False},
        }

    def _row(self, entry: Mapping[str, Any], episode: int, first: int) -> dict[str, Any]:
        length, place = entry["length"], place_of(episode)
        row = {"episode_index": episode, "tasks": [self._instruction], "length": length}
        row |= {"dataset_from_index": first, "dataset_to_index": first + length}
        row |= {"seed": entry["seed"], "success": entry["outcome"] == "success"}
        groups = {"data": place, "meta/episodes": place_of(episode // _CHUNK)}
        times = {"from_timestamp": 0.0, "to_timestamp": length / self._fps}
        groups |= {f"videos/{key}": place | times for key in self.videos.values()}
        groups |= {f"stats/{key}": own for key, own in entry["statistics"].items()}
        return row | {f"{group}/{name}": value for group, values in groups.items() for name, value in values.items()}

    def _write_tasks(self, folder: Path) -> None:
        columns = [
            {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": held, "metadata": None}
            for name, kind, held in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
        ]
        metadata = {"pandas": json.dumps(_TASK_INDEX | {"columns": columns})}
        _write_table(
            folder / "meta/tasks.parquet", pa.table({"task_index": [0], "task": [self._instruction]}, metadata=metadata)
        )
