"""A data set's folder while it grows. An episode counts once its line is in the ledger, so a kill loses none."""

import fcntl
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sateen._archives import read_archive, replacing
from sateen._native import Error
from sateen.collect import _takes
from sateen.collect._lerobot import Schema, states_file, write_json
from sateen.collect._request import Request

_OWN = ".sateen-collect"
_REQUEST, _LEDGER = f"{_OWN}/request.json", f"{_OWN}/ledger.jsonl"


def request_in(folder: Path) -> Request:
    try:
        return Request.parse((folder / _REQUEST).read_bytes())
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Error(f"{folder} holds no data set that `sateen collect` wrote: {error}") from None


def entries_in(folder: Path) -> Iterator[dict[str, Any]]:
    """Of every seed that was tried, in their order. A last line that a kill cut short does not count."""
    with (folder / _LEDGER).open("rb") as ledger:
        for number, line in enumerate(ledger, 1):
            try:
                if line.endswith(b"\n"):
                    yield json.loads(line)
            except ValueError:
                raise Error(f"{folder / _LEDGER} is damaged in line {number}: delete that and all after it") from None


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as partial:
        shutil.copyfile(source, partial)


class Folder:
    """It holds a lock until it is closed."""

    def __init__(self, path: Path, request: Request, schema: Schema) -> None:
        self._path, self._request, self._schema = path, request, schema
        if path.exists() and not (path / _OWN).is_dir() and (not path.is_dir() or any(path.iterdir())):
            raise Error(f"{path} is in use for something else: name a new or empty folder")
        self.takes = path / _OWN / "takes"
        self.takes.mkdir(parents=True, exist_ok=True)
        self._ledger = (path / _LEDGER).open("a+b")
        self.outcomes: Counter[str] = Counter()
        self.episodes = self.frames = 0
        try:
            self._claim()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._ledger.close()

    def has_take(self, seed: int) -> bool:
        return (self.takes / str(seed)).exists()

    def verdict_of(self, seed: int) -> dict[str, Any]:
        verdict: dict[str, Any] = json.loads((self.takes / str(seed) / _takes.VERDICT).read_bytes())
        return verdict

    def add(self, seed: int) -> bool:
        """Moves a worker's take in. Returns whether it is kept."""
        take, entry = self.takes / str(seed), self.verdict_of(seed)
        videos = entry.pop("videos")
        if entry["kept"]:
            rows = read_archive(take / _takes.STATES, _takes.EPISODE)
            statistics = self._schema.write_episode(self._path, self.episodes, self.frames, rows, take)
            for camera, key in self._schema.videos.items():
                film = f"{camera}_image"
                _copy(_takes.seen_file(take, film), self._schema.video_file(self._path, camera, self.episodes))
                statistics[key] = videos[film]
            if self._request.states:
                _copy(take / _takes.STATES, states_file(self._path, self.episodes))
            entry |= {"length": len(rows["actions"]), "statistics": statistics}
        self._ledger.write(json.dumps(entry).encode() + b"\n")
        self._ledger.flush()
        os.fsync(self._ledger.fileno())
        self._count(entry)
        shutil.rmtree(take)
        return bool(entry["kept"])

    def publish(self) -> None:
        """Writes the tables that make the episodes so far a data set."""
        if self.episodes:
            self._schema.write_meta(self._path, (entry for entry in entries_in(self._path) if entry["kept"]))
        facts = json.loads(self._request.text()) | {"outcomes": dict(sorted(self.outcomes.items()))}
        write_json(self._path / "meta/sateen.json", facts)

    def _count(self, entry: dict[str, Any]) -> None:
        self.outcomes[entry["outcome"]] += 1
        self.episodes += entry["kept"]
        self.frames += entry.get("length", 0)

    def _claim(self) -> None:
        try:
            fcntl.flock(self._ledger, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(f"another process is collecting into {self._path}") from None
        is_empty = not any(entry["kept"] for entry in entries_in(self._path))
        if is_empty and (not (self._path / _REQUEST).exists() or request_in(self._path).differences(self._request)):
            self._ledger.truncate(0)
            shutil.rmtree(self.takes)
            self.takes.mkdir()
            with replacing(self._path / _REQUEST) as partial:
                partial.write_text(self._request.text())
        if differences := request_in(self._path).differences(self._request):
            raise Error(f"{self._path} was collected with another {', '.join(differences)}: name a new folder")
        self._ledger.seek(0)
        self._ledger.truncate(sum(len(line) for line in self._ledger if line.endswith(b"\n")))
        for entry in entries_in(self._path):
            self._count(entry)
            if self.has_take(entry["seed"]):
                shutil.rmtree(self.takes / str(entry["seed"]))
        for part in self.takes.glob("part-*"):
            shutil.rmtree(part, ignore_errors=True)
        for part in self._path.rglob(".*.part"):
            part.unlink()
