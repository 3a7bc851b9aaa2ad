"""Runs the workload `leaky`, and takes snapshots of it with Microsoft's tools."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dotnet_tools as tools

DOTNET_GCDUMP_VERSION = "10.0.750501"
# Switching these keywords on makes the runtime walk its heap.
WALK = "Microsoft-Windows-DotNETRuntime:0x1980001:5"
# What is on the path to each planted leak, from the root down.
PLANTED = {
    "Leaky.PhotoViewModel": ["SettingsChanged", "System.EventHandler"],
    "Leaky.CachedQuote": ["QuotesByKey", "Dictionary<System.String,Leaky.CachedQuote>"],
    "Leaky.ReportDraft": ["TimerQueueTimer", "TimerCallback", "c__DisplayClass"],
    "Leaky.Widget": ["OpenWidgets"],
    "Leaky.Thumbnail": ["MainGallery", "Leaky.Gallery"],
    "Leaky.RingNode": ["RingEntry"],
    "Leaky.SharedDocument": ["CurrentWorkspace", "Leaky.Workspace", "Pane"],
    "Leaky.JournalLink": ["UndoJournal", "Leaky.Journal"],
    "Leaky.StackOnlyJob": ["local vars"],
    "Leaky.PinnedFrame[]": ["pinning Handles"],
    "Leaky.UnclosedFile": ["finalizer Handles"],
    "Leaky.Größe計測": ["System.Object[]"],
}


def follows(path: dict[str, Any], parts: list[str]) -> bool:
    """Whether each part is in the name of a later step of a path that `heap --path-to` gives."""
    steps = iter(path["steps"][:-1])
    return all(any(part in step["name"] for step in steps) for part in parts)


def dotnet_gcdump() -> Path:
    program = tools.TOOLS / f"dotnet-gcdump-{DOTNET_GCDUMP_VERSION}" / "dotnet-gcdump"
    if not program.exists():
        tools.run("dotnet", "tool", "install", "dotnet-gcdump", "--version", DOTNET_GCDUMP_VERSION,
                  "--tool-path", program.parent)
    return program


class Leaky:
    def __init__(self, process: subprocess.Popen[str], env: dict[str, str]) -> None:
        self.process = process
        self.env = env

    def grow(self) -> None:
        print("grow", file=self.process.stdin, flush=True)
        tools.expect(self.process, "grown")

    def dump(self, path: Path) -> Path:
        subprocess.run([dotnet_gcdump(), "collect", "--process-id", str(self.process.pid), "--output", path,
                        "--timeout", str(tools.TIMEOUT)], env=self.env, check=True, capture_output=True)
        return path

    @contextlib.contextmanager
    def traced(self, path: Path, *options: str) -> Iterator[None]:
        """Records with dotnet-trace, and ends the workload afterwards."""
        command: list[str | Path] = [tools.dotnet_trace(), "collect", "--process-id", str(self.process.pid),
                                     "--output", path, *options]
        with subprocess.Popen(command, env=self.env, text=True, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE) as collector:
            try:
                tools.wait_until_recording(collector, path)
                yield
            finally:
                self.process.communicate("quit\n", timeout=tools.TIMEOUT)
                collector.communicate(timeout=tools.TIMEOUT)


@contextlib.contextmanager
def leaky(size: int, links: int) -> Iterator[Leaky]:
    program = tools.build("leaky")
    with tempfile.TemporaryDirectory() as temporary:
        env = tools.environment(temporary)
        with subprocess.Popen(["dotnet", program, str(size), str(links)], env=env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                tools.expect(process, "ready")
                yield Leaky(process, env)
            finally:
                process.kill()
