"""What the benchmarks share: an optimised build, and the cost of one command."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "_build-bench"
sys.path.insert(0, str(ROOT / "tests" / "cli"))
import dotnet_tools as tools  # noqa: E402


def build(target: str) -> Path:
    if not (BUILD / "build.ninja").exists():
        tools.run("meson", "setup", "--buildtype=release", "-Dgtk=false", BUILD, ROOT)
    tools.run("ninja", "-C", BUILD, target)
    return BUILD / target


def build_cli() -> str | Path:
    return os.environ.get("EMBERLINE_CLI") or build("src/cli/emberline-cli")


def measure(command: list[str | Path], env: dict[str, str]) -> tuple[float, float, float]:
    """Returns wall seconds, CPU seconds and peak RSS in MB."""
    start = time.monotonic()
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} ended with status {process.returncode}")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


@contextlib.contextmanager
def recorded(cli: str | Path, app: subprocess.Popen[str], trace: Path, *options: str) -> Iterator[int]:
    """Has Emberline record `app` meanwhile. Gives the recorder's process id."""
    command = [cli, "record", "--pid", str(app.pid), "-o", trace, "--force", "--progress", "--duration", "1h", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as recorder:
        if not any("Recording" in line for line in recorder.stderr or ()):
            sys.exit("The recorder did not start.")
        try:
            yield recorder.pid
        finally:
            recorder.send_signal(signal.SIGINT)
            recorder.communicate()


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def describe_hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, {memory:.1f} GB"
