"""The command line: one module a command."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # Most of a run is imports, which leave nothing to collect.
    try:
        from compass._cli.app import run  # Here, so that Ctrl-C during the imports is caught too.

        status = run()
        gc.freeze()  # Spares the last collection.
        sys.exit(status)
    except KeyboardInterrupt:
        sys.exit(130)
