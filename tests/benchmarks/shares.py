#!/usr/bin/env python3
"""Compares the shares that the kernel's sampler and dotnet-trace give with what the workload `split` measures itself.

Run it as an ordinary user, with perf_event_paranoid at 2 or less.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from measuring import build_cli, describe_hardware, print_heading, print_row, recorded, tools
from overhead import collected
from split_tools import measure_shares, split

PHASES = "tight", "allocate", "native"


def describe(cli: str | Path, trace: Path, truth: dict[str, float], shape: str) -> list[str]:
    top = subprocess.run([cli, "top", trace, "--json", "--no-cache", "--limit", "0"], capture_output=True, check=True)
    totals = {row["name"]: row["total"] for row in json.loads(top.stdout)["rows"]}
    costs = [totals.get(f"Split.{name}", 0) for name in (f"Tight{shape.title()}", "Allocate", "Native")]
    shares = [100 * cost / sum(costs) for cost in costs]
    leaf = f", `Leaf` {100 * totals.get('Split.Leaf', 0) / sum(costs):.0f}" if shape == "leaf" else ""
    return [" / ".join(f"{share:.1f}" for share in shares) + leaf,
            f"{max(abs(share - truth[phase]) for share, phase in zip(shares, PHASES)):.1f}"]


def main() -> None:
    cli = build_cli()
    print_heading("Shape, round", "True", "Emberline", "Off by", "dotnet-trace", "Off by")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "a.ember"), Path(folder, "a.nettrace")
        for shape in "loop", "leaf", "copy":
            for microseconds in 10000, 100:
                with split(shape, microseconds) as app:
                    with recorded(cli, app, ours, "--sampler", "perf"):
                        truth = measure_shares(app, 8)
                    with collected("Microsoft-DotNETCore-SampleProfiler", theirs, app):
                        their_truth = measure_shares(app, 8)
                print_row(f"`{shape}`, {microseconds / 1000:g} ms", " / ".join(str(truth[phase]) for phase in PHASES),
                          *describe(cli, ours, truth, shape), *describe(cli, theirs, their_truth, shape))
    print(f"\nUser {os.getuid()}. dotnet-trace {tools.DOTNET_TRACE_VERSION}. Hardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
