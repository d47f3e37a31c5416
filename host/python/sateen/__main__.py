"""The `sateen` command, which becomes the program that lies beside the extension."""

import os
import signal
import sys
from pathlib import Path

from sateen import _native
from sateen._commands import collect, laundry, usd


def main() -> None:
    words = sys.argv[1:]
    own = {"collect": collect.run, "laundry": laundry.run} | ({"export": usd.run} if usd.is_usd_export(words) else {})
    if words and words[0] in own:
        sys.exit(own[words[0]](words))
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(_native.__file__).parent / "bin" / "sateen", ["sateen", *words])


if __name__ == "__main__":
    main()
