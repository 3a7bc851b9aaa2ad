"""The optimised window on a screen of its own, whose pixels can be read."""

import contextlib
import mmap
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measuring import ROOT, tools

WIDTH, HEIGHT = 1280, 800
OWN_CODE_PIXELS = re.compile(rb"(?:\x48\xa3\xff.){4}", re.S)
PATIENCE_SECONDS = 120


class Screen(NamedTuple):
    env: dict[str, str]
    pixels: mmap.mmap

    def read_row(self, y: int) -> bytes:
        start = len(self.pixels) - (HEIGHT - y) * WIDTH * 4
        return self.pixels[start:start + WIDTH * 4]

    def xdotool(self, *arguments: object) -> None:
        subprocess.run(["xdotool", *map(str, arguments)], env=self.env, check=True)


def build_window() -> str | Path:
    folder = ROOT / "_build-bench-window"
    if "EMBERLINE" not in os.environ:
        if not (folder / "build.ninja").exists():
            tools.run("meson", "setup", "--buildtype=release", "-Dtests=false", folder, ROOT)
        tools.run("ninja", "-C", folder)
    return os.environ.get("EMBERLINE", folder / "src/widgets/emberline")


@contextlib.contextmanager
def running(*command: str | Path, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as program:
        try:
            yield program
        finally:
            program.terminate()


def read_line(program: subprocess.Popen[str]) -> str:
    return next(iter(program.stdout or ())).strip()


@contextlib.contextmanager
def open_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory(dir=tools.TOOLS, ignore_cleanup_errors=True) as folder, \
            running("Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset",
                    "-fbdir", folder) as server, \
            running("dbus-daemon", "--session", "--nofork", "--print-address") as bus:
        env = {"DISPLAY": ":" + read_line(server), "DBUS_SESSION_BUS_ADDRESS": read_line(bus), "HOME": folder,
               "PATH": os.environ["PATH"], "GSK_RENDERER": "cairo", "GTK_A11Y": "none", "GIO_USE_VFS": "local",
               "GSETTINGS_BACKEND": "memory", "ADW_DISABLE_PORTAL": "1"}
        with open(f"{folder}/Xvfb_screen0", "rb") as file, running("openbox", "--startup", "echo", env=env) as manager:
            read_line(manager)
            yield Screen(env, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))


def wait_for_picture(screen: Screen, program: subprocess.Popen[str]) -> float:
    """Returns the seconds until own code is drawn."""
    start = time.monotonic()
    while not OWN_CODE_PIXELS.search(screen.pixels):
        if program.poll() is not None or time.monotonic() - start > PATIENCE_SECONDS:
            raise RuntimeError("The window showed no picture.")
        time.sleep(0.02)
    return time.monotonic() - start


def wait_for_trace(screen: Screen, program: subprocess.Popen[str]) -> float:
    """Returns the seconds until all of the first file is on the screen. It becomes a recent file at that moment."""
    start = time.monotonic()
    while not Path(screen.env["HOME"], ".local/share/recently-used.xbel").exists() and program.poll() is None:
        time.sleep(0.02)
    return time.monotonic() - start
