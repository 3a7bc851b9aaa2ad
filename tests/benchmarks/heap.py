#!/usr/bin/env python3
"""Times retained sizes on large heaps of the workload `leaky`, beside `dotnet-gcdump report`, which computes none."""

import json
import tempfile
from pathlib import Path

from measuring import build_cli, describe_hardware, measure, print_heading, print_row, tools
from heap_tools import dotnet_gcdump, leaky


def main() -> None:
    cli = build_cli()
    print_heading("Objects", "Command", "Wall s", "Peak RSS MB")
    with tempfile.TemporaryDirectory(dir=tools.TOOLS) as folder:
        env = {**tools.environment(folder), "XDG_CACHE_HOME": folder}
        dump, snapshot = Path(folder, "heap.gcdump"), Path(folder, "heap.ember")
        with leaky(1_600_000, 200_000) as app:
            app.dump(dump)
        # dotnet-gcdump stops at 10 million objects.
        with leaky(6_600_000, 200_000) as app:
            tools.run(cli, "snapshot", "--pid", str(app.process.pid), "-o", snapshot)
        for path, name, command in (
                (dump, "`emberline-cli heap`, a `.gcdump`", [cli, "heap", dump, "--sort", "retained", "--no-cache"]),
                (dump, "`dotnet-gcdump report`", [dotnet_gcdump(), "report", dump]),
                (snapshot, "`emberline-cli heap`, a walk",
                 [cli, "heap", snapshot, "--sort", "retained", "--no-cache"])):
            wall, _, rss = sorted(measure(command, env) for _ in range(3))[1]
            objects = json.loads(tools.run(cli, "heap", path, "--json", "--no-cache"))["objects"]
            print_row(f"{objects:,}", name, f"{wall:.2f}", f"{rss:.0f}")
    print(f"\nMedians of 3. Hardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
