import subprocess
import sys

import pytest

from examples.catalogue import EXAMPLES
from examples.crossings import crossed_frames


@pytest.fixture
def jitter(pytestconfig, program):
    def run_script(*words):
        script = pytestconfig.rootpath / "profiling/jitter.py"
        command = [sys.executable, script, "--sateen", program, "--device", "cpu", "--small", *words]
        return subprocess.run(command, capture_output=True, text=True)

    return run_script


def test_ipctk_finds_the_frames_in_which_sheets_pass_through_each_other(run):
    # From 0.5 m apart and closing at 20 m/s, their centres meet in frame 15. They are tilted, so their edges are early.
    crossed = crossed_frames(run("throw", "solver.self_contact=off", "time.fps=600"))
    assert 15 in crossed
    assert 12 < crossed[0] <= crossed[-1] < 18


def test_crossing_fails_the_script(jitter):
    outcome = jitter("--scenes", "twist", "--seeds", "1", "--frames", "90", "--set", "solver.self_contact=off")
    assert outcome.returncode == 1
    assert " ok " in outcome.stdout
    assert "1 failed or crossed" in outcome.stdout


def test_refused_scene_fails_the_script(jitter):
    outcome = jitter("--scenes", "throw", "--seeds", "1", "--set", "time.fps=-1")
    assert outcome.returncode == 1
    assert "time.fps" in outcome.stdout


def test_each_run_has_a_line_and_a_missed_figure_fails_the_script(jitter):
    outcome = jitter("--seeds", "1", "--frames", "1", "--jobs", "2")
    assert "0 failed or crossed" in outcome.stdout, outcome.stderr
    assert "MISSED" in outcome.stdout
    assert outcome.returncode == 1
    assert outcome.stdout.count("crossed_frames=0") == len(EXAMPLES)
