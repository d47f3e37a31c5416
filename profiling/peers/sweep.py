"""Runs each setting on each scene, one at a time, and writes the results."""

import json
import sys
import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import ipctk

from examples.mesh import Mesh
from examples.result import RunError, simulate
from examples.variant import Json
from peers import plots, record, tables
from peers.cases import CASES, put_on_dress
from peers.problem import Problem, read_problem
from peers.ratios import Comparison, Run, cheapest_under, front
from peers.runs import Stepped, call, step
from peers.setting import Setting
from peers.settings import CONVERGED_SUBSTEPS, SETTINGS
from peers.verdict import Yardstick, judge, yardstick_and_limit


def _assess(setting: Setting, stepped: Stepped, problem: Problem, yardstick: Yardstick, device: str) -> Run:
    run = Run(setting, stepped.status, stepped.cpu if device == "cpu" else stepped.wall, note=stepped.note)
    if stepped.status != "ok" or stepped.frames is None:
        return run
    status, figures = judge(problem, stepped.frames)
    return replace(run, status=status, error=yardstick.error(problem, stepped.frames), figures=figures)


def _pictured(scene: Comparison, last_frames: list[tuple[Setting, Mesh]]) -> dict[str, Mesh]:
    """Of each family, the cheapest right answer, or else the best one."""
    meshes = {}
    for family in scene.families():
        if best := front(scene.runs, family):
            shown = (cheapest_under(best, scene.limit) or best[-1]).setting
            meshes[f"{family}\n{shown.label()}"] = next(mesh for setting, mesh in last_frames if setting == shown)
    return meshes


def _compare(name: str, scratch: Path, arguments: Namespace) -> tuple[Comparison, dict[str, Mesh]]:
    scene, first = scratch / f"{name}.json", scratch / name
    scene.write_text(json.dumps(CASES[name](arguments.full)))
    if name == "dress":
        put_on_dress(arguments.sateen, scratch)
    options = ["--device", arguments.device, "--set", f"solver.substeps={CONVERGED_SUBSTEPS}"]
    converged = simulate(arguments.sateen, scene, first, options)
    problem = read_problem(first)
    yardstick, limit = yardstick_and_limit(name, converged.frames)
    runs, last_frames = [], []
    for setting in SETTINGS[name](arguments.full):
        if setting.engine not in arguments.engines:
            continue
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            stepped = step(setting, scene, first, Path(folder), arguments)
        runs.append(_assess(setting, stepped, problem, yardstick, arguments.device))
        print(name, *tables.row_of(runs[-1]), sep="  ", file=sys.stderr, flush=True)
        if stepped.frames is not None:
            last_frames.append((setting, Mesh(stepped.frames[-1].copy(), problem.mesh.triangles)))
    result = Comparison(name, len(problem.mesh.points), problem.frames, yardstick.name, yardstick.unit, limit, runs)
    return result, {} if name == "hang" else _pictured(result, last_frames)


def _about(arguments: Namespace, packages: list[str]) -> Json:
    release = call([arguments.sateen, "--version"], arguments.out, arguments.cap)[0].split()[-1]
    return {
        "machine": record.describe_machine(),
        "packages": {"sateen": release} | record.describe_packages(packages),
        "device": arguments.device,
        "clock": "CPU" if arguments.device == "cpu" else "wall",
        "full": arguments.full,
        "cap": arguments.cap,
    }


def report(out: Path) -> None:
    """Makes the tables and the plot from peers.json."""
    about, scenes = record.read_record(out / "peers.json")
    versions = ", ".join(f"{name} {release}" for name, release in about["packages"].items())
    preface = (
        f"{about['machine']['cpu']}, device {about['device']}; {versions}.\n\n"
        f"Times are {about['clock']} time a frame. A setting is substeps x iterations. A ratio is the peer's time over "
        "Sateen's."
    )
    (out / "peers.md").write_text(tables.markdown(scenes, preface))
    if races := [scene for scene in scenes if scene.scene != "hang"]:
        plots.plot_fronts(races, about["clock"], out / "peers.png")


def sweep(arguments: Namespace, packages: list[str]) -> int:
    """Writes after each scene, so that an interruption keeps the scenes before it."""
    ipctk.set_num_threads(1)
    about, scenes, pictures = _about(arguments, packages), [], []
    for name in dict.fromkeys(arguments.scenes):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                scene, meshes = _compare(name, Path(scratch), arguments)
            except RunError as error:
                sys.exit(f"Sateen cannot run {name}: {error}")
        scenes.append(scene)
        record.write_record(arguments.out / "peers.json", about, scenes)
        report(arguments.out)
        if meshes:
            pictures.append(meshes)
            plots.plot_last_frames(pictures, arguments.out / "last_frames.png")
    print(f"The results are in {arguments.out}")
    return int(any(run.status == "failed" for scene in scenes for run in scene.runs))
