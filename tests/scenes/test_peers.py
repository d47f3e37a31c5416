"""The parts of the comparison with other engines that need none of them."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from examples.result import simulate
from peers import measures
from peers.cases import CASES, remesh
from peers.problem import read_problem
from peers.ratios import Run, front, with_less_error, within_limit
from peers.record import read_record, write_record
from peers.runs import StoppedError, call
from peers.setting import Setting
from peers.tables import markdown
from peers.verdict import judge


@pytest.fixture
def case(program, tmp_path):
    """Runs a scene of the comparison in Sateen, and returns the problem and its frames."""

    def run_case(name, *overrides):
        scene, coarse = tmp_path / "scene.json", CASES[name](False)
        if spacing := {"twist": 0.02, "sphere_drape": 0.03}.get(name):
            remesh(coarse["cloths"][0], spacing)
        scene.write_text(json.dumps(coarse))
        options = [word for override in overrides for word in ("--set", override)]
        result = simulate(program, scene, tmp_path / "result", ["--device", "cpu", "--threads", "1", *options])
        return read_problem(tmp_path / "result"), result.frames

    return run_case


def runs_of(engine, *points):
    return [Run(Setting(engine, substeps=index), "ok", time, error) for index, (time, error) in enumerate(points)]


def test_front_leaves_out_beaten_runs_faults_and_other_families():
    runs = runs_of("Newton", (4, 10), (1, 50), (2, 50), (1, 60), (9, 2), (5, 30)) + runs_of("Sateen", (0.1, 1))
    runs += [Run(Setting("Newton"), "crossed", 0.5, 1), Run(Setting("Newton"), "timed out", 0.5)]
    assert [(point.time, point.error) for point in front(runs, "Newton")] == [(1, 50), (4, 10), (9, 2)]


def test_each_peer_setting_meets_the_cheapest_with_strictly_less_error():
    ours = front(runs_of("Sateen", (1, 20), (2, 10), (4, 5)), "Sateen")
    theirs = front(runs_of("Newton", (30, 50), (100, 10), (200, 1)), "Newton")
    matches = with_less_error(theirs, ours)
    assert [match.ratio() for match in matches[:2]] == [30, 25]
    assert matches[2].ours is None


def test_limit_takes_the_cheapest_right_answer_of_each():
    ours = front(runs_of("Sateen", (1, 20), (2, 9), (4, 5)), "Sateen")
    theirs = front(runs_of("Newton", (30, 50), (100, 8), (200, 6)), "Newton")
    assert within_limit(theirs, ours, 10).ratio() == 50
    assert within_limit(theirs, ours, 5.5) is None


def test_flap_error_is_the_worst_of_the_five_times(case):
    problem, _ = case("hang", "time.frames=1")
    frames = np.repeat(problem.mesh.points[None], 31, axis=0)
    for time, out, up in measures.ROPE:
        frames[round(60 * time)] += [out - 0.5, up, 0]
    assert measures.flap_error(problem, frames) < 1e-9
    frames[12] += [0.003, 0, 0.004]
    frames[30] += [0, 0.002, 0]
    assert measures.flap_error(problem, frames) == pytest.approx(0.005)


def test_sheet_drawn_out_evenly_has_that_stretch_and_growth(case):
    problem, _ = case("hang", "time.frames=1")
    # Twice rho g L² / 2K.
    frames = np.array([problem.mesh.points, problem.mesh.points * [1.001962, 1, 1]])
    assert measures.worst_stretch(problem, frames) == pytest.approx(0.001962)
    assert measures.hang_error(problem, frames) == pytest.approx(1)


def test_distance_is_the_mean_over_the_cloth_in_the_worst_frame(case):
    problem, _ = case("hang", "time.frames=1")
    flat = problem.mesh.points
    # A sheet of 1 m that is tilted by a slope of 0.02 about its edge is on average 0.01 m away.
    frames = np.array([flat + np.array([0, 0.004, 0]), flat + np.outer(flat[:, 0], [0, 0.02, 0])])
    assert measures.distance_to(np.array([flat, flat]), problem, frames) == pytest.approx(0.01)


def test_depth_in_a_body_is_that_behind_its_surface(case):
    problem, _ = case("hang", "time.frames=1")
    problem = replace(problem, body=problem.mesh)
    up = np.sign(problem.mesh.normals()[0, 1]) * np.array([0, 1, 0])
    assert measures.collider_depth(problem, np.array([problem.mesh.points + 0.002 * up])) == 0
    assert measures.collider_depth(problem, np.array([problem.mesh.points - 0.003 * up])) == pytest.approx(0.003)


def test_peers_get_the_path_that_sateens_pins_take(case):
    problem, frames = case("twist", "time.frames=20", "solver.quality=draft")
    assert np.ptp(frames[:, problem.pinned()], axis=0).max() > 0.1
    assert np.abs(problem.pin_path(3)[2::3] - frames[1:, problem.pinned()]).max() < 1e-5


@pytest.mark.parametrize("name", ["twist", "sphere_drape"])
def test_contact_scenes_cross_without_self_contact(case, name):
    frames = {"twist": 90, "sphere_drape": 45}[name]
    problem, frames = case(name, "solver.self_contact=off", "solver.quality=draft", f"time.frames={frames}")
    assert judge(replace(problem, self_contact=True), frames)[0] == "crossed"


def test_cloth_that_stays_put_or_falls_through_does_not_count(case):
    problem, _ = case("sphere_drape", "time.frames=1")
    flat = problem.mesh.points
    assert judge(problem, np.array([flat, flat]))[0] == "never touched itself"
    # The ball's top is 0.1 m below the sheet.
    status, figures = judge(problem, np.array([flat, flat - [0, 0.11, 0]]))
    assert status == "entered a collider"
    assert figures["collider_depth"] == pytest.approx(0.01, abs=1e-6)
    problem, _ = case("twist", "time.frames=1")
    assert judge(problem, np.array([problem.mesh.points] * 2))[0] == "left its pins"


@pytest.mark.parametrize(("code", "status"), [("while True: pass", "timed out"), ("raise SystemExit(3)", "failed")])
def test_run_that_passes_its_cap_or_fails_is_recorded_so(tmp_path, code, status):
    with pytest.raises(StoppedError) as stopped:
        call([sys.executable, "-c", code], tmp_path, cap=1)
    assert stopped.value.outcome.status == status


def test_record_of_version_1_is_read_written_and_tabulated(pytestconfig, tmp_path):
    sample = pytestconfig.rootpath / "tests/scenes/peers_version_1.json"
    about, scenes = read_record(sample)
    write_record(tmp_path / "again.json", about, scenes)
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(sample.read_text())
    row = "| Newton VBD | 400 x 1: 800 ms, 8 mm | 8 x 2: 10 ms, 9 mm | 80 | 40 | 10 to 40 |"
    assert row in markdown(scenes, "")


@pytest.mark.parametrize("words", [["--sateen", "missing"], ["--cap", "0"], ["--redraw"], ["--no-install"]])
def test_bad_options_stop_the_command_before_it_installs(pytestconfig, program, tmp_path, words):
    script = pytestconfig.rootpath / "profiling/peers/compare.py"
    command = [sys.executable, script, "--sateen", program, "--cache", "cache", "-o", "out", *words]
    outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert outcome.returncode == 2
    assert words[0] in outcome.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
