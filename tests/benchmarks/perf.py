#!/usr/bin/env python3
"""Times importing large recordings of `perf`, beside `perf report` and Hotspot's parser.

It needs the packages linux-perf and hotspot.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from measuring import build_cli, describe_hardware, measure, print_heading, print_row, tools

# Emberline itself is the program that is recorded: deep stacks and several libraries. Without
# optimisation it has frame pointers.
RECORDINGS = {"Frame pointers": (["-g", "-F", "20000"], 20), "DWARF": (["--call-graph", "dwarf", "-F", "2000"], 20)}


def main() -> None:
    cli = build_cli()
    parser = next(Path("/usr/lib").glob("**/hotspot-perfparser"))
    print_heading("Recording", "Command", "Wall s", "Peak RSS MB")
    with tempfile.TemporaryDirectory(dir=tools.TOOLS) as folder:
        env = {**os.environ, "HOME": folder, "DEBUGINFOD_URLS": ""}
        data, build = Path(folder, "perf.data"), Path(folder, "build")
        tools.run("meson", "setup", "-Dgtk=false", "-Dtests=false", "-Doptimization=0",
                  build, tools.ROOT)
        tools.run("ninja", "-C", build)
        for name, (options, seconds) in RECORDINGS.items():
            subprocess.run(["perf", "record", "-q", "-e", "cpu-clock:u", *options, "-o", data, "timeout", str(seconds),
                            "sh", "-c", 'while :; do "$@"; done', "-", build / "src/cli/emberline-cli", "findings",
                            tools.ROOT / "data/example.nettrace.zst", "--no-cache"], env=env, stdout=subprocess.DEVNULL)
            commands: dict[str, list[str | Path]] = {
                "`emberline-cli top`": [cli, "top", data, "--no-cache"],
                "`perf report`": ["perf", "report", "--stdio", "--no-inline", "-i", data],
                "`hotspot-perfparser`": [parser, "--input", data, "--output", "/dev/null"]}
            for label, command in commands.items():
                wall, _, rss = sorted(measure(command, env) for _ in range(3))[1]
                print_row(f"{name}, {data.stat().st_size / 1e6:.0f} MB", label, f"{wall:.2f}", f"{rss:.0f}")
    print(f"\nMedians of 3. Hardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
