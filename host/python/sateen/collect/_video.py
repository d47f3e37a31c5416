"""An H.264 file that is written frame by frame, with the same bytes on any processor."""

import os
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from sateen.collect._statistics import QUANTILES

CODEC, PIXELS = "h264", "yuv420p"
# Every second frame is a key frame, as in LeRobot's own files, since training reads frames in random order.
_OPTIONS = {"g": "2", "crf": "22", "preset": "veryfast", "x264-params": "threads=1:cpu-independent=1"}
_SAMPLED = 4  # every so many rows and columns count in the statistics


class Video:
    def __init__(self, file: Path, fps: int, size: tuple[int, int]) -> None:
        self._path = file
        self._file = av.open(str(file), "w", format="mp4")
        self._stream = self._file.add_stream("libx264", fps, options=_OPTIONS)
        self._stream.width, self._stream.height, self._stream.pix_fmt = *size, PIXELS
        self._counts, self._frames = np.zeros((3, 256), dtype=np.int64), 0

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *error: object) -> None:
        with self._file:
            self._file.mux(self._stream.encode())
        with self._path.open("rb") as written:
            os.fsync(written.fileno())

    def add(self, picture: NDArray[np.uint8]) -> None:
        self._file.mux(self._stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        self._counts += [
            np.bincount(channel, minlength=256) for channel in picture[::_SAMPLED, ::_SAMPLED].reshape(-1, 3).T
        ]
        self._frames += 1

    def statistics(self) -> dict[str, Any]:
        """Of each channel, from 0 to 1, in LeRobot's shape."""
        levels, shares = np.arange(256) / 255, self._counts / self._counts.sum(axis=1, keepdims=True)
        mean, below = (shares * levels).sum(axis=1), shares.cumsum(axis=1)
        values = {
            "min": levels[(shares > 0).argmax(axis=1)],
            "max": levels[255 - (shares[:, ::-1] > 0).argmax(axis=1)],
            "mean": mean,
            "std": np.sqrt((shares * (levels - mean[:, None]) ** 2).sum(axis=1)),
            **{name: levels[(below >= share).argmax(axis=1)] for name, share in QUANTILES.items()},
        }
        return {name: each.reshape(3, 1, 1).tolist() for name, each in values.items()} | {"count": [self._frames]}
