"""Drapes sewing patterns on one body with default settings, times each, and has ipctk look for crossings.

A drape is clean if its status is ok, and ipctk finds no cloth through cloth. The exit code is 1 unless all are.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ipctk
import numpy as np

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Outcome:
    fault: str
    seconds: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="+", type=Path, metavar="PATTERN")
    add("--body", default="mannequin", help="a mesh file (default: the mannequin)")
    add("--fabric", help="replaces the default fabric")
    add("--resolution", help="replaces the default edge length")
    add("--jobs", type=int, default=1, metavar="N", help="drapes at a time, each on one thread (default 1)")
    add("--sateen", type=Path, default=ROOT / "build/sateen", metavar="FILE", help="default: build/sateen")
    return parser.parse_args()


def crosses_itself(result: Path) -> bool:
    points, triangles = np.load(result / "final.npy").astype(float), np.load(result / "triangles.npy").astype(np.int32)
    return bool(ipctk.has_intersections(ipctk.CollisionMesh(points, ipctk.edges(triangles), triangles), points))


def fault_of(result: Path) -> str:
    status = str(json.loads((result / "report.json").read_text())["status"])
    if status != "ok":
        return status
    return "crosses itself" if crosses_itself(result) else ""


def drape(pattern: Path, arguments: argparse.Namespace) -> Outcome:
    options = [f"--{key}={value}" for key in ("body", "fabric", "resolution") if (value := getattr(arguments, key))]
    with tempfile.TemporaryDirectory() as out:
        command = [arguments.sateen.resolve(), "drape", pattern, "-o", out, "--device=cpu", "--threads=1", *options]
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if not Path(out, "report.json").exists():
            return Outcome(done.stderr.strip() or f"exit code {done.returncode}", seconds)
        return Outcome(fault_of(Path(out)), seconds)


def main() -> int:
    arguments = parse_arguments()
    outcomes = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        drapes = pool.map(lambda pattern: drape(pattern, arguments), arguments.patterns)
        for pattern, outcome in zip(arguments.patterns, drapes, strict=True):
            print(f"{pattern.stem}: {outcome.fault or 'clean'}, {outcome.seconds:.0f} s", flush=True)
            outcomes.append(outcome)
    clean = sum(not outcome.fault for outcome in outcomes)
    seconds = [outcome.seconds for outcome in outcomes]
    print(f"{clean} of {len(outcomes)} clean; median {statistics.median(seconds):.0f} s, worst {max(seconds):.0f} s")
    return 0 if clean == len(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
