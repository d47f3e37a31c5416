"""Hands seeds to the workers, and takes their episodes in the order of the seeds."""

import contextlib
import dataclasses
import itertools
import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from sateen._arguments import whole_number
from sateen._native import Error
from sateen._signals import uninterrupted
from sateen.collect._folder import Folder, entries_in, request_in
from sateen.collect._lerobot import Schema, states_file
from sateen.collect._request import PATHS, Request
from sateen.collect._spread import Slot, Spread, slots_of
from sateen.collect._takes import Stage
from sateen.results import File

HOPELESS = 25  # seeds on end that are left out
# Of the settings, these change only how an episode is seen.
_VIEWING = ("cameras", "image_size", "observe", "depth_sensor", "cloud_points", "randomise", *PATHS)

Seeds = Iterator[tuple[int, Path | None]]


class Tally(NamedTuple):
    episodes: int
    frames: int
    outcomes: Mapping[str, int]
    """Of all seeds that were tried: "success", "missed", or the way in which the physics failed."""

    @property
    def failed(self) -> int:
        return sum(count for outcome, count in self.outcomes.items() if outcome not in ("success", "missed"))


Watcher = Callable[[Tally], None]


def _tally(folder: Folder) -> Tally:
    return Tally(folder.episodes, folder.frames, dict(folder.outcomes))


def _gather(folder: Folder, text: str, seeds: Seeds, wanted: int, slots: list[Slot], watcher: Watcher) -> None:
    """No more seeds are out than could still be needed, so the same ones are tried however they are spread."""
    waiting: deque[int] = deque()
    busy: dict[Future[None], Slot] = {}
    left_out = 0
    while folder.episodes < wanted and left_out < HOPELESS:
        if waiting and folder.has_take(waiting[0]):
            with uninterrupted():
                left_out = 0 if folder.add(waiting.popleft()) else left_out + 1
            watcher(_tally(folder))
            continue
        lost = sum(folder.has_take(seed) and not folder.verdict_of(seed)["kept"] for seed in waiting)
        room = wanted - folder.episodes - len(waiting) + lost
        share = (
            dict(itertools.islice(seeds, min(slots[-1].worlds, -(-room // len(slots))))) if slots and room > 0 else {}
        )
        if share:
            waiting.extend(share)
            if fresh := {seed: file for seed, file in share.items() if not folder.has_take(seed)}:
                busy[slots[-1].start(text, folder.takes, fresh)] = slots[-1]
                slots.pop()
            continue
        if not busy:
            raise Error(f"a worker's episodes did not arrive in {folder.takes}: all machines must share that folder")
        for future in wait(busy, return_when=FIRST_COMPLETED).done:
            future.result()
            slots.append(busy.pop(future))


def _run(
    request: Request, seeds: Seeds, wanted: int, out: File, spread: Spread | None, watcher: Watcher | None
) -> Tally:
    # This refuses bad input before anything is written, and fills the cache of laundry once for all workers.
    stage = Stage(request, 1, "cpu", 0, observed=True)
    stage.begin([request.seed])
    with contextlib.closing(Folder(Path(out).absolute(), request, Schema(stage))) as folder:
        untried = itertools.islice(seeds, folder.outcomes.total(), None)
        # A local Ray has a home folder of its own. Other machines keep their own caches.
        is_local = (spread or Spread()).ray in (None, "local")
        cache = {"cache": stage.episodes.task.settings.options.folder} if is_local else {}
        text = dataclasses.replace(request, settings={**request.settings, **cache}).text()
        try:
            with slots_of(spread or Spread()) as slots:
                _gather(folder, text, untried, wanted, slots, watcher or (lambda _: None))
        finally:
            with uninterrupted():
                folder.publish()
        return _tally(folder)


def collect(
    task: str,
    episodes: int,
    out: File,
    *,
    seed: int = 0,
    keep_failures: bool = False,
    states: bool = False,
    spread: Spread | None = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> Tally:
    """Tries the seeds from `seed` on until `out` has that many episodes, or 25 on end were left out.

    `settings` are the task's. The workers import the main module, so call this under `if __name__ == "__main__"`.
    """
    request = Request.checked(task, settings, seed, keep_failures, states)
    seeds = ((each, None) for each in itertools.count(request.seed))
    return _run(request, seeds, whole_number("episodes", episodes, 1), out, spread, watcher)


def stored_episodes(source: Path) -> Seeds:
    if not request_in(source).states:
        raise Error(f"{source} has no stored states: collect it with --states")
    kept = (entry["seed"] for entry in entries_in(source) if entry["kept"])
    return ((seed, states_file(source, episode)) for episode, seed in enumerate(kept))


def redraw(
    source: File, out: File, *, spread: Spread | None = None, watcher: Watcher | None = None, **settings: Any
) -> Tally:
    """Draws the stored episodes of a data set into a new one, with other cameras or looks, and simulates nothing."""
    home = Path(source).absolute()
    old, count = request_in(home), sum(1 for _ in stored_episodes(home))
    for name in sorted(settings.keys() - set(_VIEWING))[:1]:
        raise Error(f"{name} would change the episodes of {os.fspath(source)}: only {list(_VIEWING)} may differ")
    request = dataclasses.replace(old.moved(settings), keep_failures=True, states=False, source=str(home))
    return _run(request, stored_episodes(home), count, out, spread, watcher)
