#!/usr/bin/python3
"""Measures the real window from outside: its first picture, a drag across the timeline, and its memory over 100 traces.

A frame is a change in the flame graph's pixels. The main loop is held for as long as a D-Bus call to it takes.
"""

import argparse
import contextlib
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from big_traces import make_trace
from gi.repository import Gio
from measuring import ROOT, build, describe_hardware, peak_megabytes, print_heading, print_row, tools
from screen import Screen, build_window, open_screen, running, wait_for_picture, wait_for_trace

APPLICATION = "io.github.emberline.Emberline"
ACTIVITY_Y = 135
FLAME_ROWS = range(400, 720, 20)
DRAG_SECONDS = 6
MOVES_A_SECOND = 120


@contextlib.contextmanager
def timing_the_loop(screen: Screen) -> Iterator[list[float]]:
    holds: list[float] = []
    is_over = threading.Event()
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    bus = Gio.DBusConnection.new_for_address_sync(screen.env["DBUS_SESSION_BUS_ADDRESS"], flags)

    def ask() -> None:
        while not is_over.wait(0.02):
            start = time.monotonic()
            bus.call_sync(APPLICATION, "/" + APPLICATION.replace(".", "/"), "org.gtk.Actions", "List",
                          None, None, 0, -1)
            holds.append(time.monotonic() - start)

    thread = threading.Thread(target=ask)
    thread.start()
    yield holds
    is_over.set()
    thread.join()


def drag(screen: Screen) -> float:
    """Sweeps to and fro. Returns frames a second."""
    moves = [word for i in range(DRAG_SECONDS * MOVES_A_SECOND)
             for word in ("mousemove", 400 + abs(i * 3 % 1000 - 500), ACTIVITY_Y, "sleep", 1 / MOVES_A_SECOND)]
    screen.xdotool("mousemove", 250, ACTIVITY_Y, "sleep", 0.3, "mousedown", 1)
    start, n_frames, shown = time.monotonic(), 0, None
    with running("xdotool", *map(str, moves), env=screen.env) as pointer:
        while pointer.poll() is None:
            rows = [screen.read_row(y) for y in FLAME_ROWS]
            n_frames += rows != shown
            # A frame that is caught half copied must not count twice.
            time.sleep(0.008 if rows != shown else 0.002)
            shown = [screen.read_row(y) for y in FLAME_ROWS] if rows != shown else rows
    screen.xdotool("mouseup", 1)
    return n_frames / (time.monotonic() - start)


def explore(window: str | Path, name: str, trace: Path) -> None:
    with open_screen() as screen, running(window, trace, env=screen.env) as program:
        first = wait_for_picture(screen, program)
        whole = first + wait_for_trace(screen, program)
        screen.xdotool("sleep", 1, "key", "alt+2", "sleep", 4)
        with timing_the_loop(screen) as holds:
            rate = drag(screen)
        print_row(name, f"{first:.1f}", f"{whole:.1f}", f"{rate:.0f}", f"{max(holds) * 1000:.0f}",
                  f"{peak_megabytes(program.pid):.0f}")


def open_and_close(window: str | Path) -> None:
    traces = sorted([*ROOT.glob("tests/fixtures/*.zst"), *ROOT.glob("tests/fixtures/heap/*.zst")])
    print_heading("Traces opened and closed", "RSS MB")
    with open_screen() as screen, running(window, "--example", env=screen.env) as program:
        wait_for_picture(screen, program)
        for count in range(1, 101):
            subprocess.run([window, traces[count % len(traces)]], env=screen.env, check=True)
            screen.xdotool("sleep", 0.5, "key", f"alt+{count % 5 + 1}", "sleep", 0.2, "key", "ctrl+w")
            if count % 20 == 0:
                resident = Path(f"/proc/{program.pid}/status").read_text().split("VmRSS:")[1].split()[0]
                print_row(count, f"{int(resident) * 1024 / 1e6:.0f}")


def find_trace(name: str) -> Path:
    if name == "example":
        return ROOT / "data" / "example.nettrace.zst"
    if name != "scale":
        return make_trace(name)
    if not (path := tools.TOOLS / "scale.ember").exists():
        tools.run(build("tests/benchmarks/bench-scale"), path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["example", "A", "10A", "hour", "scale", "memory"])
    names = parser.parse_args().names
    window = build_window()
    print_heading("Trace", "First picture, s", "All of it, s", "Frames a second", "Longest hold, ms", "Peak RSS MB")
    for name in names:
        if name != "memory":
            explore(window, name, find_trace(name))
    if "memory" in names:
        open_and_close(window)
    print(f"\nHardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
