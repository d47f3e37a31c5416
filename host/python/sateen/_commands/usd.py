"""`sateen export` for USD files, which the program cannot write."""

import argparse
import sys
from pathlib import Path

from sateen import _native

SUFFIXES = (".usd", ".usda", ".usdc")


def is_usd_export(words: list[str]) -> bool:
    return words[:1] == ["export"] and any(Path(word).suffix.lower() in SUFFIXES for word in words[2:])


def run(words: list[str]) -> int:
    """Returns the exit code."""
    parser = argparse.ArgumentParser(prog="sateen export", description="Write a result as a USD stage")
    parser.add_argument("OUT", help="The folder of a result")
    parser.add_argument("FILE", help="A .usd, .usdc or .usda file")
    parser.add_argument("--frame", type=int, metavar="N", help="Only this frame, from 0")
    arguments = parser.parse_args(words[1:])
    try:
        from sateen import usd

        usd.export(arguments.OUT, arguments.FILE, frame=arguments.frame)
    except (ModuleNotFoundError, _native.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"wrote {arguments.FILE}", file=sys.stderr)
    return 0
