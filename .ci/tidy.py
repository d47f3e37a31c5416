"""Runs clang-tidy on C++ and CUDA files in parallel, once each, with commands that Clang understands."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Of a command's options only these change what the code means; the rest may be GCC's or nvcc's own.
KEPT_PREFIXES = ("-D", "-U", "-I", "-std=", "-m", "-Wall", "-Wextra", "-Wno-")
KEPT_WITH_VALUE = ("-isystem", "-include", "-iquote")
# Clang cannot read GCC's, and a file must include what it needs without it.
PRECOMPILED_HEADER = "cmake_pch.hxx"
PRIVATE_TO_THE_END = re.compile(
    r"^namespace \{(\n.*\n)\}  // namespace(\n\}  // namespace \S+\n)\Z", re.DOTALL | re.MULTILINE
)
# Files that are joined repeat their includes and namespaces, so those are counted file by file in repeats_in().
NOT_FOR_JOINED = "-readability-duplicate-include,-misc-unused-using-decls"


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


def files_of(entry: dict[str, str]) -> list[Path]:
    """The entry's file, or the sources that CMake has joined in it."""
    file = Path(entry["file"])
    names = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return [Path(name).resolve() for name in names]


def read_commands(build: Path) -> dict[Path, dict[str, str]]:
    """One command for each file. Where a file is compiled several ways, nvcc's comes before the others."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return {file: entry for entry in sorted(entries, key=is_for_nvcc) for file in files_of(entry)}


def target_of(entry: dict[str, str]) -> str:
    return "".join(re.findall(r"CMakeFiles/([^/]+)\.dir/", entry["command"])[-1:])


def set_apart(file: Path) -> str:
    """A file that is private to its end, as a test is, gets a namespace of its own against clashes of names."""
    opening = f"static_assert(true); namespace of_{file.stem} {{ namespace {{"
    return PRIVATE_TO_THE_END.sub(lambda found: f"{opening}{found[1]}}} }}{found[2]}", file.read_text(), count=1)


def repeats_in(file: Path) -> bool:
    """Whether it may include a file twice, or declare a name with `using` that it then leaves unused."""
    text = file.read_text()
    includes = re.findall(r"^#include (.+)", text, re.MULTILINE)
    names = re.findall(r"^ *using [\w:]+::(\w+);", text, re.MULTILINE)
    return len(set(includes)) < len(includes) or any(len(re.findall(rf"\b{name}\b", text)) < 2 for name in names)


@dataclass(frozen=True)
class Linter:
    tidy: Path
    directory: str
    options: tuple[str, ...]

    def findings(self, file: Path, *settings: str) -> str | None:
        command = [str(self.tidy), "--quiet", *settings, str(file), "--", *self.options]
        done = subprocess.run(command, cwd=self.directory, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr if done.returncode else None

    def pass_together(self, files: list[Path]) -> bool:
        """Most of the time goes to headers, which the files of a folder share."""
        with tempfile.NamedTemporaryFile(suffix=".cpp", dir=self.directory) as joined:
            Path(joined.name).write_text("".join(map(set_apart, files)))
            config = next(path for folder in files[0].parents if (path := folder / ".clang-tidy").exists())
            return self.findings(Path(joined.name), f"--config-file={config}", f"--checks={NOT_FOR_JOINED}") is None

    def passes(self, files: list[Path]) -> bool:
        """What fails together, if only for a name that two files use, is judged file by file."""
        if len(files) > 1 and not any(map(repeats_in, files)) and self.pass_together(files):
            return True
        if len(files) > 1:
            print(f"clang-tidy: taking {files[0].parent} file by file", flush=True)
        findings = [text for file in files if (text := self.findings(file)) is not None]
        print(*findings, sep="", end="", flush=True)
        return not findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tidy", type=Path, required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    commands = read_commands(arguments.build)
    folders: dict[tuple[Linter, str, Path], list[Path]] = {}
    for file in arguments.files:
        if (entry := commands.get(file.resolve())) is None:
            print(f"clang-tidy: skipping {file}, which this build does not compile")
            continue
        linter = Linter(arguments.tidy.absolute(), entry["directory"], tuple(clang_options(entry)))
        folders.setdefault((linter, target_of(entry), file if file.suffix == ".cu" else file.parent), []).append(
            file.resolve()
        )
    print(f"clang-tidy: {sum(map(len, folders.values()))} files", flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        largest_first = sorted(folders, key=lambda key: -len(folders[key]))
        results = list(pool.map(lambda key: key[0].passes(folders[key]), largest_first))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
