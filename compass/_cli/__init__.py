"""The command line: one module a command."""

import sys


def main() -> None:
    try:
        from compass._cli.app import run  # Here, so that Ctrl-C during the imports is caught too.

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
