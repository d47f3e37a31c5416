"""Runs random scenes of contact for as long as asked, and has ipctk look for crossings in every frame.

It prints each run that is not clean. The exit code is 1 if one was `ok` though it crossed, or if 1% or more failed.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import count, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scenes"))
sys.path.append(str(ROOT / "build/python"))

from jitter import positive  # noqa: E402
from soaks.runs import KINDS, Outcome, run  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--runs", type=positive, metavar="N", help="how many in all")
    length.add_argument("--minutes", type=positive, metavar="N", help="after which no run starts")
    add("--kinds", nargs="+", choices=KINDS, default=list(KINDS), metavar="NAME", help=", ".join(KINDS))
    add("--first-seed", type=positive, default=1, metavar="N", help="each kind runs with each seed (default 1)")
    add("--jobs", type=positive, default=1, metavar="N", help="runs at a time (default 1)")
    add("--device", default="auto", help="as for a simulation")
    return parser.parse_args()


def outcomes(arguments: argparse.Namespace) -> Iterator[Outcome]:
    end = time.monotonic() + 60 * (arguments.minutes or float("inf"))
    cases = ((kind, seed) for seed in count(arguments.first_seed) for kind in arguments.kinds)
    running: set[Future[Outcome]] = set()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for kind, seed in islice(cases, arguments.runs):
            running.add(pool.submit(run, kind, seed, arguments.device))
            if len(running) == arguments.jobs:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
            if time.monotonic() > end:
                break
        yield from (future.result() for future in running)


def main() -> int:
    arguments = parse_arguments()
    runs, failed, false_ok = Counter[str](), Counter[str](), Counter[str]()
    for outcome in outcomes(arguments):
        runs[outcome.kind] += 1
        failed[outcome.kind] += outcome.status != "ok"
        false_ok[outcome.kind] += outcome.status == "ok" and bool(outcome.crossed)
        if outcome.status != "ok" or outcome.crossed:
            found = f"{len(outcome.crossed)} frames from {outcome.crossed[0]}" if outcome.crossed else "nothing"
            print(
                f"{outcome.kind} {outcome.seed}: {outcome.status}; ipctk finds {found}",
                *outcome.warnings,
                sep="; ",
                flush=True,
            )
    for kind in runs:
        print(f"{kind:<8}{runs[kind]:>6} runs, {failed[kind]} failed, {false_ok[kind]} wrongly ok")
    print(f"{runs.total()} runs: {failed.total() / runs.total():.2%} failed, {false_ok.total()} wrongly ok")
    return 1 if false_ok.total() or 100 * failed.total() >= runs.total() else 0


if __name__ == "__main__":
    sys.exit(main())
