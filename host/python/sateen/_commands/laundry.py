"""`sateen laundry`."""

import argparse
import sys

from sateen._native import Error


def run(words: list[str]) -> int:
    from sateen import laundry  # the other commands need not load it

    parser = argparse.ArgumentParser("sateen laundry", description="Sew a pattern, and lay it flat for a robot's task")
    add = parser.add_argument
    add("pattern", metavar="PATTERN", help="a GarmentCode pattern or a sewing file")
    add("-o", "--out", metavar="FOLDER", required=True, help="a new folder")
    add("--length", type=float, metavar="METRES", help="scale it to about this, from top to hem")
    add("--resolution", type=float, default=0.03, metavar="METRES", help="of the edges before that; by default 0.03")
    add("--body", default="mannequin", help="to sew it round; by default the mannequin")
    add("--fabric", action="append", default=[], metavar="[PANEL=]NAME", help="as for drape")
    add("--look", action="append", default=[], metavar="[PANEL=]LOOK", help="as for drape")
    add("--size", metavar="NAME", help="of a graded pattern")
    options = parser.parse_args(words[1:])
    try:
        item = laundry.from_pattern(**vars(options))
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(
        f"a {item.kind} of {len(item.flat)} vertices is in {options.out}; its landmarks are {', '.join(item.landmarks)}"
    )
    return 0
