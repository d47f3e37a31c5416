"""The bundle's `run`, with stand-ins for its programs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from stand_ins import NO_GPU, ROOT, bare_machine, stand_in


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = bare_machine(folder)
        for script in ("profile", "bundle/run"):
            shutil.copy(ROOT / "profiling/gpu" / script, folder)
        (folder / "build.txt").write_text("stand-ins\n")
        for name in ("sateen", "compare_devices"):
            stand_in(folder / "bin" / name)
        stand_in(folder / "packs")
        stand_in(folder / "bin/engine_test", 'echo "[  PASSED  ] 5 tests."')

    def run(self, *arguments: str) -> int:
        command = [self.folder / "run", *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True).returncode

    def line_of(self, words: str) -> str:
        return next(line for line in (self.folder / "results/summary.txt").read_text().splitlines() if words in line)


@pytest.fixture
def bundle(tmp_path: Path) -> Bundle:
    return Bundle(tmp_path)


def test_missing_profilers_fail_nothing_and_results_are_never_overwritten(bundle: Bundle) -> None:
    assert bundle.run() == 0
    assert bundle.line_of("test-engine_test").endswith("5 passed")
    assert bundle.line_of("bench-million").endswith("passed")
    assert bundle.line_of("packed-drapes").endswith("passed")
    assert bundle.line_of("sanitizer").endswith("not installed")
    assert bundle.run() == 2


def test_without_a_gpu_it_says_so_and_can_only_rehearse(bundle: Bundle) -> None:
    stand_in(bundle.folder / "bin/sateen", NO_GPU)
    assert bundle.run() == 3
    assert "no NVIDIA driver" in bundle.line_of("no usable GPU")
    assert bundle.run("--rehearse", "-o", "rehearsal") == 0
    assert "nothing here was run on a GPU" in (bundle.folder / "rehearsal/summary.txt").read_text()


@pytest.mark.parametrize(("body", "verdict"), [("exit 1", "exit code 1"), ("sleep 600", "out of time")])
def test_a_bad_step_fails_the_run_and_the_rest_go_on(bundle: Bundle, body: str, verdict: str) -> None:
    stand_in(bundle.folder / "bin/compare_devices", body)
    assert bundle.run("--seconds", "20") == 1
    assert verdict in bundle.line_of("comparison")
    assert bundle.line_of("test-engine_test").endswith("passed")


def test_tests_that_all_skip_do_not_pass(bundle: Bundle) -> None:
    stand_in(bundle.folder / "bin/engine_test", 'echo "[  PASSED  ] 0 tests."; echo "[  SKIPPED ] 9 tests, listed"')
    assert bundle.run() == 1
    assert bundle.line_of("test-engine_test").endswith("no test ran (0 passed 9 skipped)")


def test_the_bundle_takes_every_program_with_tests_for_a_gpu() -> None:
    pack = (ROOT / "profiling/gpu/bundle/pack").read_text()
    for_gpu = re.compile(r'SATEEN_\w*SUITE\(|Values\(.*"gpu"')
    sources = [file for file in ROOT.glob("tests/**/*_test.cpp") if for_gpu.search(file.read_text())]
    assert sources
    for source in sources:
        declarations = source.with_name("CMakeLists.txt").read_text().split("sateen_test(")
        program = next(text.split()[0] for text in declarations if source.name in text)
        assert f"{source.parent.relative_to(ROOT / 'tests')}/{program}" in pack
