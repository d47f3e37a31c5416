"""Assembles the kernels' PTX for sm_90, and fails if ptxas gives a hot one a spill or local memory."""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ARCHITECTURE = "sm_90"
SKIPPED = 77  # CTest's SKIP_RETURN_CODE

# Every other kernel is hot, so a new one is checked without being named.
COLD_KERNELS = {
    "find_manifolds": "a thread per free body, which has more values in double than there are registers",
}

PROPERTIES = re.compile(
    r"Function properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads"
    r"(?:\s+ptxas info\s*: Used (\d+) registers)?"
)


@dataclass(frozen=True)
class Function:
    """A kernel, or a device function that was not inlined."""

    name: str
    stack: int  # bytes of local memory per thread
    spills: int  # bytes stored and loaded
    registers: int  # 0 for a device function

    @property
    def is_clean(self) -> bool:
        return self.stack == 0 and self.spills == 0


def plain_name(symbol: str) -> str:
    """The last name before a mangled symbol's arguments."""
    name, rest = symbol, re.sub(r"^_ZN?", "", symbol)
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length.group())
        name, rest = rest[length.end() : end], rest[end:]
        if not symbol.startswith("_ZN"):
            break
    return name


def functions_in(log: str) -> list[Function]:
    found = PROPERTIES.findall(log)
    unread = set(re.findall(r"Compiling entry function '(\S+)'", log)) - {symbol for symbol, *_ in found}
    if unread or not found:
        sys.exit(f"The output of ptxas is not in the form that this script reads:\n{log}")
    return [
        Function(plain_name(symbol), int(stack), int(stores) + int(loads), int(registers or 0))
        for symbol, stack, stores, loads, registers in found
    ]


def faults_of(functions: list[Function]) -> list[str]:
    unclean = [function for function in functions if not function.is_clean]
    faults = [
        f"{function.name} has {function.stack} bytes of local memory and {function.spills} bytes of spills; look for "
        "an array indexed at run time, a reference to one of two locals, or too many live values"
        for function in unclean
        if function.name not in COLD_KERNELS
    ]
    needless = COLD_KERNELS.keys() - {function.name for function in unclean}
    return faults + [f"{name} is clean or gone; take it out of COLD_KERNELS" for name in sorted(needless)]


def ptxas_log(ptxas: str, file: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [ptxas, f"-arch={ARCHITECTURE}", "--fmad=false", "-v", str(file), "-o", f"{folder}/kernels.cubin"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="PTX")
    parser.add_argument("--ptxas", default="ptxas", help="the program")
    parser.add_argument("--log", type=Path, help="the output of `ptxas -v`, to read instead")
    arguments = parser.parse_args()

    try:
        logs = (
            [arguments.log.read_text()]
            if arguments.log
            else [ptxas_log(arguments.ptxas, file) for file in arguments.files]
        )
    except OSError as error:
        parser.error(str(error))
    if not logs:
        print("Skipped: this build has no nvcc, and so no ptxas output to read")
        return SKIPPED
    functions = [function for log in logs for function in functions_in(log)]
    print(f"{'kernel':<40}{'registers':>10}{'local':>8}{'spills':>8}")
    for function in sorted(functions, key=lambda function: -function.registers):
        reason = COLD_KERNELS.get(function.name, "")
        print(f"{function.name:<40}{function.registers:>10}{function.stack:>8}{function.spills:>8}  {reason}".rstrip())
    faults = faults_of(functions)
    print("\n".join(faults) or f"No hot kernel of the {len(functions)} has local memory or a spill")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
