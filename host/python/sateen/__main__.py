"""The `sateen` command, which becomes the program that lies beside the extension."""

import os
import signal
import sys
from pathlib import Path

from sateen import _native, _usd_command


def main() -> None:
    if _usd_command.is_usd_export(sys.argv[1:]):
        sys.exit(_usd_command.run(sys.argv[1:]))
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(_native.__file__).parent / "bin" / "sateen", ["sateen", *sys.argv[1:]])


if __name__ == "__main__":
    main()
