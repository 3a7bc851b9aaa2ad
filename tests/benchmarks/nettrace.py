#!/usr/bin/env python3
"""Times emberline-cli and `dotnet-trace report topN` on large traces."""

import argparse
import statistics
import tempfile
from pathlib import Path

from big_traces import make_trace
from measuring import build_cli, describe_hardware, measure, tools

FRESH, CACHED, PEER = "`emberline-cli top --no-cache`", "`emberline-cli top`, cached", "`dotnet-trace report topN`"


def compare(cli: str | Path, original: Path, runs: int, has_peer: bool) -> None:
    peer = tools.dotnet_trace()
    with tempfile.TemporaryDirectory(dir=tools.TOOLS) as folder:
        # dotnet-trace leaves an .etlx beside the trace; through a link, that is in our folder.
        trace = Path(folder, "trace.nettrace")
        trace.symlink_to(original.resolve())
        env = {**tools.environment(folder), "XDG_CACHE_HOME": folder}
        commands: dict[str, list[str | Path]] = {
            FRESH: [cli, "top", trace, "--no-cache"], CACHED: [cli, "top", trace]}
        if has_peer:
            commands[PEER] = [peer, "report", trace, "topN"]
        measure(commands[CACHED], env)
        index_size = sum(path.stat().st_size for path in Path(folder).glob("emberline/*"))
        rounds = []
        for _ in range(runs):
            rounds.append({name: measure(command, env) for name, command in commands.items()})
            for leftover in Path(folder).glob("*.etlx"):
                leftover.unlink()

    medians = {name: [statistics.median(one[name][i] for one in rounds) for i in range(3)] for name in commands}
    print("| Command | Wall s | CPU s | Peak RSS MB | Times as fast |\n| --- | ---: | ---: | ---: | ---: |")
    for name, (wall, cpu, rss) in medians.items():
        ratio = f"{medians[PEER][0] / wall:.1f}" if has_peer else ""
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {rss:.0f} | {ratio} |")
    print(f"\n{original.name}: {original.stat().st_size / 1e6:.0f} MB. Index: {index_size / 1e6:.0f} MB. "
          f"Medians of {runs}. dotnet-trace {tools.DOTNET_TRACE_VERSION}.")
    print(f"Hardware: {describe_hardware()}.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trace", type=Path, help="an existing .nettrace to use")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("names", nargs="*", default=["A", "B", "10A", "hour"], help="traces of big_traces.py")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.trace:
        compare(build_cli(), options.trace, options.runs, has_peer=True)
    # The peer needs many gigabytes for any but A.
    for name in () if options.trace else options.names:
        compare(build_cli(), make_trace(name), options.runs, has_peer=name == "A")


if __name__ == "__main__":
    main()
