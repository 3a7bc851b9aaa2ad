"""Runs the workload `split`, which measures its own use of the CPU."""

import contextlib
import subprocess

from dotnet_tools import WORKLOADS, build, exclusively, expect, started, tell


def split(shape: str, round_microseconds: int) -> contextlib.AbstractContextManager[subprocess.Popen[str]]:
    program = build("split")
    library = program.with_name("libsplitnative.so")
    with exclusively("split"):
        if not library.exists():
            subprocess.run(["gcc", "-O2", "-g", "-fno-omit-frame-pointer", "-fPIC", "-shared",
                            WORKLOADS / "split" / "splitnative.c", "-o", library], check=True)
    return started("dotnet", program, shape, str(round_microseconds), ready="ready")


def measure_shares(app: subprocess.Popen[str], seconds: float) -> dict[str, float]:
    """Has it work, and returns what it says: its rounds, its times, and each phase's percentage."""
    tell(app, str(seconds))
    return {key: float(value) for key, value in (pair.split("=") for pair in f"rounds{expect(app, 'rounds')}".split())}
