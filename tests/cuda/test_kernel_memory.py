"""The check of ptxas's output, on logs in its format."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / ".ci/kernel_memory.py"


def kernel(name: str, stack: int = 0, stores: int = 0, loads: int = 0) -> str:
    symbol = f"_ZN6sateen3gpu5entry{len(name)}{name}ENS_4ViewENS_4PassENS_6ExtentE"
    return (
        f"ptxas info    : Compiling entry function '{symbol}' for 'sm_90'\n"
        f"ptxas info    : Function properties for {symbol}\n"
        f"    {stack} bytes stack frame, {stores} bytes spill stores, {loads} bytes spill loads\n"
        "ptxas info    : Used 64 registers, used 0 barriers\n"
    )


COLD = kernel("find_manifolds", 6112, 240, 560)
NOT_INLINED = (
    "ptxas info    : Function properties for _Z6helperPf\n"
    "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
)


def check(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, SCRIPT, *map(str, arguments)], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("log", "code", "words"),
    [
        (COLD + kernel("update_vertices"), 0, "No hot kernel of the 2"),
        (COLD + kernel("new_one", 16, 12, 20), 1, "new_one has 16 bytes of local memory and 32 bytes of spills"),
        (COLD + kernel("new_one", 96), 1, "new_one has 96 bytes of local memory"),
        (COLD + kernel("find_manifolds_2", 0, 4), 1, "find_manifolds_2 has 0 bytes of local memory and 4 bytes"),
        (COLD + NOT_INLINED, 1, "helper has 8 bytes"),
        (kernel("find_manifolds"), 1, "take it out of COLD_KERNELS"),
        (COLD + kernel("new_one").replace("stack frame", "of stack"), 1, "not in the form"),
        ("", 1, "not in the form"),
    ],
    ids=["clean", "spill", "array", "like a cold name", "function", "needless excuse", "new format", "empty"],
)
def test_only_a_listed_kernel_may_have_local_memory(tmp_path: Path, log: str, code: int, words: str) -> None:
    (tmp_path / "log").write_text(log)
    done = check("--log", tmp_path / "log")
    assert done.returncode == code
    assert words in done.stdout + done.stderr


def test_a_build_without_nvcc_is_skipped() -> None:
    done = check()
    assert done.returncode == 77
    assert "no nvcc" in done.stdout
