"""`sateen collect`."""

import argparse
import json
import signal
import sys
import time
from concurrent.futures import BrokenExecutor
from typing import TYPE_CHECKING, Any

from sateen._native import Error

if TYPE_CHECKING:
    from sateen.collect import Tally

_QUIET = 5  # s between the lines of a log


def _size(text: str) -> list[int]:
    sides = text.lower().split("x")
    if len(sides) != 2 or not all(side.isdecimal() for side in sides):
        raise argparse.ArgumentTypeError(f"{text}: give WIDTHxHEIGHT, as in 320x240")
    return [int(side) for side in sides]


def _camera(text: str) -> str | dict[str, Any]:
    name, is_own, eye = text.partition("=")
    try:
        x, y, z = map(float, eye.split(",") if is_own else "000")
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text}: give a camera's name, or NAME=X,Y,Z") from None
    return {"name": name, "eye": [x, y, z]} if is_own else name


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError as error:
        if value[:1] in '[{"':
            raise argparse.ArgumentTypeError(f"{text}: {error if value else 'give KEY=VALUE'}") from None
        return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sateen collect", description="Record a robot's task as a LeRobot data set")
    add = parser.add_argument
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("task", metavar="TASK", nargs="?", help="such as fold_towel, or FILE.py:CLASS")
    what.add_argument("--from", dest="source", metavar="FOLDER", help="draw a data set's stored episodes again")
    add("-o", "--out", metavar="FOLDER", required=True, help="a new folder, or one to go on with")
    add("--episodes", type=int, metavar="N", help="how many the folder is to hold; by default 10")
    add("--robot", metavar="FILE", help="ALOHA's or the Franka hand's MJCF file, or a JSON file; by default duo")
    add("--garment", metavar="FOLDER", help="from `sateen laundry`, in place of the task's own cloth")
    add("--camera", dest="cameras", type=_camera, action="append", metavar="NAME[=X,Y,Z]", help="may be repeated")
    add("--image-size", type=_size, metavar="WxH", help="by default 320x240")
    add("--observe", nargs="*", metavar="KIND", help="of image, depth, mask, flow and point_cloud; by default image")
    add("--set", type=_setting, action="append", default=[], metavar="KEY=VALUE", help="any other setting of the task")
    add("--seed", type=int, metavar="N", help="the first; by default 0")
    add("--keep-failures", action="store_true", default=None, help="also keep episodes in which the expert missed")
    add("--states", action="store_true", default=None, help="also store the states, to replay and to draw again")
    add("--jobs", type=int, default=0, metavar="N", help="processes; by default one for each core or GPU")
    add("--device", choices=["auto", "cpu", "cuda"], default="auto")
    add("--worlds", type=int, default=0, metavar="N", help="in each process; by default 1, or 64 on a GPU")
    add("--ray", nargs="?", const="local", metavar="ADDRESS", help="run on that Ray cluster, or on a local one")
    return parser


def _counts(tally: "Tally") -> str:
    failures = ", ".join(
        f"{count} {name}" for name, count in tally.outcomes.items() if name not in ("success", "missed")
    )
    missed = tally.outcomes.get("missed", 0)
    return f"the expert missed {missed}, and the physics failed in {tally.failed}" + f" ({failures})" * bool(failures)


class _Progress:
    def __init__(self, wanted: int | None) -> None:
        self._wanted, self._shown = wanted, 0.0
        self._first: tuple[float, int] | None = None

    def __call__(self, tally: "Tally") -> None:
        now = time.monotonic()
        began, before = self._first = self._first or (now, tally.episodes)
        if sys.stderr.isatty() or now > self._shown + _QUIET:
            line = f"{tally.episodes}{f' of {self._wanted}' if self._wanted else ''} episodes; {_counts(tally)}"
            if self._wanted and tally.episodes > before:
                line += (
                    f"; {(now - began) / (tally.episodes - before) * (self._wanted - tally.episodes) / 60:.1f} min left"
                )
            print(f"{line}\x1b[K\r" if sys.stderr.isatty() else f"{line}\n", end="", file=sys.stderr, flush=True)
            self._shown = now


def _work(options: argparse.Namespace) -> int:
    from sateen import collect

    def given(*names: str) -> dict[str, Any]:
        return {name: getattr(options, name) for name in names if getattr(options, name) is not None}

    settings = dict(options.set) | given("robot", "garment", "cameras", "image_size", "observe")
    for name in sorted(
        settings.keys() & {"task", "episodes", "out", "source", "spread", "watcher", "seed", "states", "keep_failures"}
    )[:1]:
        raise Error(f'--set: "{name}" is no setting of a task')
    settings |= given("seed", "keep_failures", "states")
    spread = collect.Spread(options.jobs, options.device, options.worlds, options.ray)
    wanted = 0 if options.source else 10 if options.episodes is None else options.episodes
    if options.source:
        settings |= given("episodes")
        tally = collect.redraw(options.source, options.out, spread=spread, watcher=_Progress(None), **settings)
    else:
        tally = collect.collect(options.task, wanted, options.out, spread=spread, watcher=_Progress(wanted), **settings)
    print("\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)
    print(f"{tally.episodes} episodes of {tally.frames} frames in all are in {options.out}; {_counts(tally)}")
    if tally.episodes < wanted:
        print("error: too many seeds on end were left out; look at some with --keep-failures", file=sys.stderr)
    return int(tally.episodes < wanted)


def run(words: list[str]) -> int:
    options = _parser().parse_args(words[1:])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _work(options)
    except (Error, ModuleNotFoundError, ConnectionError) as error:
        print(f"error: {getattr(error, 'cause', error)}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenExecutor, OSError) as error:
        cause = "interrupted" if isinstance(error, KeyboardInterrupt) else f"error: {error}"
        print(f"{cause}; the same command goes on from here", file=sys.stderr)
        return 1
