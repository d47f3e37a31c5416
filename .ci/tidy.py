"""Runs clang-tidy on C++ and CUDA files in parallel, once each, with commands that Clang understands."""

import argparse
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Of a command's options only these change what the code means; the rest may be GCC's or nvcc's own.
KEPT_PREFIXES = ("-D", "-U", "-I", "-std=", "-m", "-Wall", "-Wextra", "-Wno-")
KEPT_WITH_VALUE = ("-isystem", "-include", "-iquote")
# Clang cannot read GCC's, and a file must include what it needs without it.
PRECOMPILED_HEADER = "cmake_pch.hxx"


def words_of(entry: dict[str, str]) -> list[str]:
    """The command's words, with nvcc's option files read in."""
    words = []
    for word in shlex.split(entry["command"]):
        if word.endswith(".rsp"):
            words += shlex.split((Path(entry["directory"]) / word).read_text())
        else:
            words += word.split("=", 1) if word.startswith("-isystem=") else [word]
    return words


def cuda_options(nvcc: Path) -> list[str]:
    toolkit = nvcc.resolve().parent.parent
    return [
        *("-x", "cuda", f"--cuda-path={toolkit}", "--cuda-host-only", "-nocudalib", "-Wno-unknown-cuda-version"),
        *("-isystem", str(toolkit / "include/cccl")),
    ]


def clang_options(entry: dict[str, str]) -> list[str]:
    words = words_of(entry)
    options = ["-Wno-unknown-warning-option"]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in KEPT_WITH_VALUE and not following.endswith(PRECOMPILED_HEADER):
            options += [word, following]
        elif word.startswith(KEPT_PREFIXES):
            options.append(word)
    return options + (cuda_options(Path(words[0])) if is_for_nvcc(entry) else ["-x", "c++"])


def is_for_nvcc(entry: dict[str, str]) -> bool:
    return Path(shlex.split(entry["command"])[0]).name == "nvcc"


def read_commands(build: Path) -> dict[Path, dict[str, str]]:
    """One command for each file. Where a file is compiled several ways, nvcc's comes before the others."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"]).resolve(): entry for entry in sorted(entries, key=is_for_nvcc)}


def passes(tidy: str, entry: dict[str, str]) -> bool:
    command = [tidy, "--quiet", entry["file"], "--", *clang_options(entry)]
    done = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tidy", type=Path, required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    commands = read_commands(arguments.build)
    entries = [commands[file.resolve()] for file in arguments.files if file.resolve() in commands]
    for file in arguments.files:
        if file.resolve() not in commands:
            print(f"clang-tidy: skipping {file}, which this build does not compile")
    print(f"clang-tidy: {len(entries)} files", flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda entry: passes(str(arguments.tidy.absolute()), entry), entries))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
