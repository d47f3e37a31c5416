"""Runs the example scenes with seeded jitters of mesh and placement, and has ipctk look for crossings in every frame.

The exit code is 1 if a run fails, crosses or has a figure outside its limits.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scenes"))

from examples.catalogue import EXAMPLES  # noqa: E402
from examples.crossings import crossed_frames  # noqa: E402
from examples.result import RunError, simulate  # noqa: E402
from examples.variant import Variant  # noqa: E402
from examples.writer import write_scene  # noqa: E402


@dataclass(frozen=True)
class Outcome:
    line: str
    failed: bool
    missed: bool = False


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--scenes", nargs="+", choices=EXAMPLES, default=list(EXAMPLES), metavar="NAME", help=", ".join(EXAMPLES))
    add("--seeds", type=positive, default=10, metavar="N", help="runs of each scene (default 10)")
    add("--first-seed", type=positive, default=1, metavar="N", help="where the seeds start (default 1)")
    add("--small", action="store_true", help="a few hundred vertices each")
    add("--frames", type=positive, metavar="N", help="replaces each scene's count")
    add("--set", action="append", default=[], metavar="PATH=VALUE", help="passed on to sateen; may be repeated")
    add("--jobs", type=positive, default=1, metavar="N", help="runs at a time (default 1)")
    add("--threads", type=positive, default=1, metavar="N", help="CPU threads of each run (default 1)")
    add("--device", default="auto", help="passed on to sateen")
    add("--sateen", type=Path, default=ROOT / "build/sateen", metavar="FILE", help="default: build/sateen")
    add("--keep", type=Path, metavar="FOLDER", help="keeps each scene and result, in FOLDER/NAME_SEED")
    arguments = parser.parse_args()
    if not arguments.sateen.is_file():
        parser.error(f"there is no {arguments.sateen}; run make, or name the program with --sateen")
    return arguments


def run_options(arguments: argparse.Namespace) -> list[str]:
    overrides = [*arguments.set, *([f"time.frames={arguments.frames}"] if arguments.frames else [])]
    words = [word for override in overrides for word in ("--set", override)]
    return ["--device", arguments.device, "--threads", str(arguments.threads), *words]


def run(name: str, seed: int, arguments: argparse.Namespace) -> Outcome:
    label = f"{name:<12} seed {seed:<3}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)) / f"{name}_{seed}"
        scene = write_scene(EXAMPLES[name].build(Variant(arguments.small, seed)), folder, name)
        try:
            result = simulate(arguments.sateen.resolve(), scene, folder / "result", run_options(arguments))
        except RunError as error:
            return Outcome(f"{label} FAILED  {error}", failed=True)
    report, crossed = result.report, crossed_frames(result)
    figures = EXAMPLES[name].measure(result) if report["frames"] else []
    columns = [
        f"{label} {report['status']}",
        f"crossed_frames={len(crossed)}" + (f" (from {crossed[0]})" if crossed else ""),
        *map(str, figures),
        f"seconds={report['time']['simulation']:.1f}",
        f"held_back={report['held_back']:.2g}",
        f"conflicts={report['conflicts']['frames']}",
    ]
    failed = report["status"] != "ok" or bool(crossed)
    return Outcome("  ".join(columns), failed, missed=not all(figure.holds() for figure in figures))


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    cases = [(name, seed) for name in arguments.scenes for seed in seeds]
    failed = missed = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for outcome in pool.map(lambda case: run(case[0], case[1], arguments), cases):
            print(outcome.line, flush=True)
            failed += outcome.failed
            missed += outcome.missed
    print(f"{len(cases)} runs: {failed} failed or crossed, {missed} missed a figure")
    return 1 if failed or missed else 0


if __name__ == "__main__":
    sys.exit(main())
