#!/usr/bin/env python3
"""Measures what recording costs the target. Each turn under a recorder is paired with a bare turn just before it."""

import argparse
import contextlib
import functools
import json
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import build_cli, describe_hardware, peak_megabytes, print_heading, print_row, recorded, tools
from split_tools import measure_shares, split

App = subprocess.Popen[str]
Recorder = Callable[[App], contextlib.AbstractContextManager[int]]


@contextlib.contextmanager
def collected(providers: str, trace: Path, app: App) -> Iterator[int]:
    temporary = Path(f"/proc/{app.pid}/environ").read_text().split("TMPDIR=")[1].split("\0")[0]
    trace.unlink(missing_ok=True)
    command = [tools.dotnet_trace(), "collect", "--process-id", str(app.pid), "-o", trace, "--providers", providers]
    with subprocess.Popen(command, env=tools.environment(temporary), text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE) as collector:
        tools.wait_until_recording(collector, trace)
        try:
            yield collector.pid
        finally:
            collector.send_signal(signal.SIGTERM)
            collector.communicate()


def request_rate(app: App) -> float:
    tools.tell(app, "go")
    tallies = dict(pair.split("=") for pair in tools.expect(app, "DONE").split())
    return int(tallies["ok"]) / int(tallies["elapsed_ms"])


def round_rate(app: App) -> float:
    figures = measure_shares(app, 1.5)
    return figures["rounds"] / figures["wall_s"]


def compare(app: App, rate: Callable[[App], float], recorders: dict[str, Recorder], turns: int) -> None:
    losses: dict[str, list[float]] = {name: [] for name in recorders}
    memory = dict.fromkeys(recorders, 0.0)
    for _ in range(4):
        rate(app)
    for _ in range(turns):
        for name, recorder in recorders.items():
            bare = rate(app)
            with recorder(app) as pid:
                losses[name].append(100 * (1 - rate(app) / bare))
                memory[name] = max(memory[name], peak_megabytes(pid))
    for name, values in losses.items():
        margin = 2.3 * statistics.stdev(values) / len(values) ** 0.5
        print_row(name, f"{statistics.mean(values):.1f} ± {margin:.1f}", f"{memory[name]:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10, help="at least 10, for the interval to hold")
    turns = parser.parse_args().turns
    cli = build_cli()
    with tempfile.TemporaryDirectory() as folder:
        def ours(name: str, *options: str) -> Recorder:
            return lambda app: recorded(cli, app, Path(folder, name), *options)

        print_heading("Recorder", "Throughput lost, %", "Recorder's RSS MB")
        with tools.started("dotnet", tools.build("shop"), "healthy", "--requests", "25000", "--clients", "4",
                           "--seconds", "0", "--wait", "--repeat") as app:
            with ours("a.nettrace")(app):
                pass
            providers = json.loads(tools.run(cli, "info", f"{folder}/a.nettrace", "--json", "--no-cache")
                                   .splitlines()[-1])["context"]["providers"]
            recorders = {f"`{preset}`": ours("a.ember", "--preset", preset)
                         for preset in ("cpu", "memory", "waits", "requests", "full")}
            recorders["`cpu`, into a `.nettrace`"] = ours("a.nettrace")
            recorders["`dotnet-trace collect`, the same providers"] = functools.partial(
                collected, providers, Path(folder, "peer.nettrace"))
            compare(app, request_rate, recorders, turns)
        with split("loop", 10000) as app:
            compare(app, round_rate, {"`cpu`, on `split`": ours("a.ember", "--sampler", "perf")}, 3 * turns)
    print(f"\nMeans of {turns} turns ({3 * turns} on `split`), with 95% intervals. Hardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
