"""Writes the example scenes. With no options it rewrites those that are committed beside it."""

import argparse
from pathlib import Path

from examples.catalogue import EXAMPLES
from examples.shirt import shirt_dxf
from examples.variant import Variant
from examples.writer import write_scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=EXAMPLES, default=list(EXAMPLES), metavar="NAME")
    parser.add_argument("--small", action="store_true", help="a few hundred vertices each")
    parser.add_argument("--seed", type=int, help="jitters the meshes and their placement")
    parser.add_argument("-o", "--out", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    if arguments.seed is not None and arguments.seed < 0:
        parser.error("--seed must be 0 or more")
    if arguments.out is None and (arguments.small or arguments.seed is not None):
        parser.error("--small and --seed need --out, or they would replace the committed scenes")
    for name in arguments.scenes:
        scene = EXAMPLES[name].build(Variant(arguments.small, arguments.seed))
        print(write_scene(scene, arguments.out or Path(__file__).parent, name))
    if arguments.scenes == list(EXAMPLES) and not arguments.small and arguments.seed is None:
        shirt = (arguments.out or Path(__file__).parent) / "garments/cad/shirt.dxf"
        shirt.parent.mkdir(parents=True, exist_ok=True)
        shirt.write_text(shirt_dxf())
        print(shirt)


if __name__ == "__main__":
    main()
