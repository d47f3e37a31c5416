"""profiling/gpu/profile with stand-ins for NVIDIA's tools, and the roofline table on made-up counters."""

import os
import subprocess
from pathlib import Path

import pytest
from stand_ins import NO_GPU, ROOT, bare_machine, stand_in

BUILD = Path(os.environ.get("SATEEN_PROGRAM", ROOT / "build/sateen")).resolve().parent
ROOFLINE = BUILD / "profiling/gpu/roofline"
SAMPLE = Path(__file__).with_name("made_up_profile.csv")
TOOLS = {"systems": "nsys", "compute": "ncu", "sanitizer": "compute-sanitizer"}


def roofline(file: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ROOFLINE, file], capture_output=True, text=True, check=False)


def test_each_kernel_is_set_against_the_lower_roof() -> None:
    lines = roofline(SAMPLE).stdout.splitlines()
    assert lines[0].startswith("Peaks: 1000 GB/s of DRAM, 10000 Gflop/s")
    # 15 MB and 6 Mflop in 30 us; then 0.1 MB and 25 Mflop in 10 us.
    assert lines[4:] == [
        "| streaming | 2 | 30.0 | 60.0 | 500.0 | 200.0 | 0.40 | memory | 50.0 | 70 |",
        "| grinding | 1 | 10.0 | 20.0 | 10.0 | 2500.0 | 250.00 | compute | 25.0 | 25 |",
        "| idle | 1 | 10.0 | 20.0 | 0.0 | 0.0 | - | memory | 0.0 | - |",
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"ns"', '"us"', "--print-units base"),
        ('"dram__bytes.sum",', '"other",', "no column dram__bytes.sum"),
        ('"11000000"', '"n/a"', "not a number"),
        ('"11000000",', "", "cut short"),
        ('\n"', "\n==", "no launch"),
    ],
)
def test_a_profile_that_would_mislead_is_refused(tmp_path: Path, old: str, new: str, words: str) -> None:
    (tmp_path / "bad.csv").write_text(SAMPLE.read_text().replace(old, new))
    done = roofline(tmp_path / "bad.csv")
    assert done.returncode == 2
    assert words in done.stderr


class Machine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = bare_machine(folder)
        self.environment |= {"SATEEN_PROGRAM": str(folder / "bin/sateen"), "SATEEN_ROOFLINE": str(ROOFLINE)}
        stand_in(folder / "bin/sateen")
        stand_in(folder / "tools/nsys", "touch out/profile/systems.nsys-rep")
        stand_in(folder / "tools/ncu", f'touch out/profile/compute.ncu-rep; [ "$1" != --import ] || cat "{SAMPLE}"')
        stand_in(folder / "tools/compute-sanitizer")

    def profile(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [ROOT / "profiling/gpu/profile", *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def call_of(self, tool: str) -> str:
        return next(line for line in (self.folder / "calls").read_text().splitlines() if line.startswith(tool))


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path)


def test_a_timeline_skips_the_warm_up_and_keeps_graphs_unless_asked(machine: Machine) -> None:
    assert machine.profile("systems", "twist", "--warmup", "7", "--worlds", "4").returncode == 0
    call = machine.call_of("nsys")
    assert "--capture-range=cudaProfilerApi" in call
    assert call.endswith("bench twist --device cuda --fixed-work --warmup 7 --frames 2 --repeat 1 --worlds 4")


def test_counters_skip_the_warm_up_and_end_as_a_table(machine: Machine) -> None:
    assert machine.profile("compute", "twist", "--launches", "9", "--no-graphs").returncode == 0
    call = machine.call_of("ncu")
    assert "--profile-from-start off" in call
    assert "--launch-count 9 --metrics gpu__time_duration.sum,dram__bytes.sum," in call
    assert call.count("--no-graphs") == 1
    assert "| streaming | 2 |" in (machine.folder / "out/profile/roofline.md").read_text()


@pytest.mark.parametrize("mode", TOOLS)
def test_a_failure_a_missing_gpu_and_a_missing_tool_are_told_apart(machine: Machine, mode: str) -> None:
    tool = machine.folder / "tools" / TOOLS[mode]
    assert machine.profile(mode, "twist").returncode == 0
    stand_in(tool, "exit 9")
    assert machine.profile(mode, "twist").returncode == 1
    stand_in(machine.folder / "bin/sateen", NO_GPU)
    done = machine.profile(mode, "twist")
    assert (done.returncode, "no NVIDIA driver" in done.stderr) == (3, True)
    tool.unlink()
    done = machine.profile(mode, "twist")
    assert (done.returncode, f"{tool.name} is not installed" in done.stderr) == (4, True)


@pytest.mark.parametrize("line", ["", "systems", "other twist", "systems twist -o", "systems twist --device cpu"])
def test_bad_usage_runs_nothing(machine: Machine, line: str) -> None:
    assert machine.profile(*line.split()).returncode == 2
    assert not (machine.folder / "calls").exists()
