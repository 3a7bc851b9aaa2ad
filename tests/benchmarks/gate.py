#!/usr/bin/env python3
"""Counts how often `diff --fail-above 20%` fails on pairs of fresh runs: of the same code, and with 50% more work."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from measuring import build_cli, describe_hardware, recorded, tools


def record(cli: str | Path, sampler: str, trace: Path, products: int) -> Path:
    with tools.started("dotnet", tools.build("shop"), "cpu-before", "--seconds", "3", "--wait",
                       SHOP_PRODUCTS=str(products)) as app, recorded(cli, app, trace, "--sampler", sampler):
        tools.tell(app, "go")
        tools.expect(app, "DONE")
    return trace


def trips(cli: str | Path, baseline: Path, current: Path) -> bool:
    status = subprocess.run([cli, "diff", baseline, current, "--mine", "--fail-above", "20%", "--no-cache"],
                            capture_output=True).returncode
    if status > 1:
        raise RuntimeError(f"diff ended with status {status}")
    return status == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--sampler", default="runtime")
    options = parser.parse_args()
    cli = build_cli()
    false_alarms = catches = 0
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.pairs):
            baseline, same, slower = (record(cli, options.sampler, Path(folder, f"{name}.ember"), products)
                                      for name, products in (("baseline", 7000), ("same", 7000), ("slower", 10500)))
            false_alarms += trips(cli, baseline, same)
            catches += trips(cli, baseline, slower)
    print(f"Sampler {options.sampler}: the gate failed {false_alarms} of {options.pairs} unchanged pairs, and "
          f"{catches} of {options.pairs} slower ones.\nHardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
