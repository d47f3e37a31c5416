"""Prints how time and memory grow with threads, vertices and worlds on the CPU, from `sateen bench`.

Each measurement has a process of its own. Times are the median of the repeats, so run it on a quiet machine.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Result = dict[str, Any]


@dataclass
class Bench:
    program: Path
    repeat: int

    def __call__(self, case: str, *options: str, threads: int = 1) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "figures.json"
            command = [str(self.program), "bench", case, "--device=cpu", f"--threads={threads}", f"--json={file}"]
            done = subprocess.run([*command, f"--repeat={self.repeat}", *options], capture_output=True, text=True)
            if done.returncode != 0:
                sys.exit(f"{' '.join(done.args)} failed:\n{done.stdout}{done.stderr}")
            figures = json.loads(file.read_text())
        result: Result = figures["results"][0] | {"commit": figures["commit"], "machine": figures["machine"]}
        return result


def show(measure: str, value: str, detail: str) -> None:
    print(f"| {measure} | {value} | {detail} |", flush=True)


def milliseconds(result: Result) -> str:
    return "{:.1f} ms ({:.1f} to {:.1f})".format(
        *(1000 * result["wall_per_frame"][k] for k in ("median", "min", "max"))
    )


def show_time(measure: str, over: Result, under: Result) -> None:
    ratio = over["wall_per_frame"]["median"] / under["wall_per_frame"]["median"]
    show(measure, f"{ratio:.2f} times", f"{milliseconds(over)} over {milliseconds(under)}")


def show_growth(measure: str, large: Result, small: Result) -> None:
    show_time(f"{measure}: time", large, small)
    for name, key in (("model and state", "memory"), ("the process's peak", "peak_memory")):
        sizes = f"{large[key] / 2**20:.1f} MiB over {small[key] / 2**20:.1f} MiB"
        show(f"{measure}: {name}", f"{large[key] / small[key]:.2f} times", sizes)


def threads(bench: Bench) -> None:
    for side, frames in ((129, 8), (257, 3)):
        one, two = (bench(f"flap_{side}", "--warmup=1", f"--frames={frames}", threads=count) for count in (1, 2))
        measure = f"Speed of two threads over one, at {side}²"
        if two["machine"]["cores"] < 2:
            show(measure, "not measured", "there is one core")
        else:
            show_time(measure, one, two)


def vertices(bench: Bench) -> None:
    small, large = bench("flap_65"), bench("flap_205")
    measure = f"{large['vertices'] / small['vertices']:.2f} times the vertices"
    show_growth(measure, large, small)
    fine, coarse = large["error"]["value"], small["error"]["value"]
    show(f"{measure}: error", f"{fine / coarse:.2f} times", f"{1000 * fine:.1f} mm over {1000 * coarse:.1f} mm")


def worlds(bench: Bench) -> None:
    few, many = (bench("worlds", f"--worlds={count}", "--warmup=1", "--frames=2") for count in (10, 100))
    show_growth("10 times the worlds", many, few)


def memory(bench: Bench) -> Result:
    for contact in ("off", "certified"):
        result = bench("flap_129", "--warmup=0", "--frames=1", f"--set=solver.self_contact={contact}")
        pairs = result["contacts"] + result["layer_contacts"]
        show(
            f"Model and state with self-contact `{contact}`",
            f"{result['memory_per_vertex']:.0f} bytes a vertex",
            f"at 129², with {pairs:.0f} contacts",
        )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/sateen")
    parser.add_argument("--repeat", type=int, default=2)
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; run `make`, or give --program")
    bench = Bench(options.program.resolve(), options.repeat)
    print("| Measure | Result | From |\n|---|---|---|")
    threads(bench)
    vertices(bench)
    worlds(bench)
    last = memory(bench)
    print(f"\nCommit {last['commit']} on {last['machine']['cpu']} with {last['machine']['simd']}.")


if __name__ == "__main__":
    main()
