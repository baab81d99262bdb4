"""What `render` costs as a whole command, and how time and memory grow with the entries."""

import json
import sys
import tempfile
from pathlib import Path

from timing import COMPASS, FIVE, measure


def main():
    with tempfile.TemporaryDirectory() as folder:
        commands = {"imports": [sys.executable, "-c", "import jinja2, jsonschema"]}
        commands |= {
            suffix: [*COMPASS, "render", FIVE, "-o", f"out.{suffix}"] for suffix in ("tex", "svg", "png", "pdf")
        }
        found = measure(commands, rounds=21, folder=folder)
        for name, (seconds, megabytes) in found.items():
            base = "imports" if name in ("imports", "tex") else "tex"
            print(f"{name:14}{seconds * 1000:7.0f} ms {megabytes:5.0f} MB  {seconds / found[base][0]:.2f} of {base}")

        for count in (100, 1000):
            entries = [{"use": "ocdvae", "label": f"Method {number}"} for number in range(count)]
            Path(folder, f"{count}.json").write_text(json.dumps({"entries": entries}))
        for suffix in ("tex", "svg"):
            commands = {count: [*COMPASS, "render", f"{count}.json", "-o", f"out.{suffix}"] for count in (100, 1000)}
            small, large = measure(commands, rounds=3, folder=folder).values()
            print(
                f"1,000 entries as {suffix}: {large[0]:.1f} s, {large[1]:.0f} MB; "
                f"{large[0] / small[0]:.1f} times the time and {large[1] / small[1]:.1f} times the memory of 100"
            )


if __name__ == "__main__":
    main()
