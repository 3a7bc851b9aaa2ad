"""Runs the real window on a desktop of its own, and uses it as a person would.

Input is xdotool's pointer and keyboard. Output is what AT-SPI tells a screen reader, so every test
also checks that what it looks for has an accessible name. Nothing is timed: tests wait for a state.
"""

import atexit
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import gi

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE = ROOT / "data" / "example.nettrace.zst"
WINDOW = os.environ.get("EMBERLINE", str(ROOT / "_build" / "src" / "widgets" / "emberline"))
CLI = os.environ.get("EMBERLINE_CLI", str(ROOT / "_build" / "src" / "cli" / "emberline-cli"))
PATIENCE_SECONDS = 40
ROWS_IN_SIGHT = 30


def start_service(*command, **options):
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, start_new_session=True, **options)

    def stop():
        os.killpg(process.pid, signal.SIGTERM)
        process.communicate()

    atexit.register(stop)
    return process


def start_desktop():
    folder = tempfile.TemporaryDirectory(prefix="emberline-desktop-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    server = start_service("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset",
                           stdout=subprocess.PIPE)
    for name in "WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_A11Y", "NO_AT_BRIDGE", "LANGUAGE":
        os.environ.pop(name, None)
    os.environ.update(DISPLAY=":" + server.stdout.readline().strip(), HOME=folder.name, XDG_RUNTIME_DIR=folder.name,
                      GDK_BACKEND="x11", GSK_RENDERER="cairo", GSETTINGS_BACKEND="memory", GIO_USE_VFS="local",
                      GTK_USE_PORTAL="0", ADW_DISABLE_PORTAL="1", LC_ALL="C.UTF-8")
    bus = start_service("dbus-daemon", "--session", "--nofork", "--print-address", stdout=subprocess.PIPE)
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
    start_service("openbox", "--startup", "echo ready", stdout=subprocess.PIPE).stdout.readline()


# The library connects to the bus that is named when it is first used.
start_desktop()
gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

# It warns of every application that it meets before that has finished starting.
GLib.log_set_handler("dbind", GLib.LogLevelFlags.LEVEL_WARNING, lambda *message: None)


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, capture_output=True, text=True,
                          timeout=PATIENCE_SECONDS).stdout


def walk(node):
    """Yields what is on screen, in the order that a screen reader would meet it."""
    yield node
    role = node.get_role()
    if role in (Atspi.Role.PAGE_TAB, Atspi.Role.SCROLL_BAR, Atspi.Role.LABEL, Atspi.Role.IMAGE):
        return
    count = node.get_child_count()
    for position in range(min(count, ROWS_IN_SIGHT) if role == Atspi.Role.LIST else count):
        # GTK 4.8 complains if it is asked for a dialog that has closed since they were counted.
        if role == Atspi.Role.APPLICATION and position >= node.get_child_count():
            return
        if child := node.get_child_at_index(position):
            yield from walk(child)


class WindowTest(unittest.TestCase):
    program = WINDOW

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emberline-")))
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"),
                    "XDG_DATA_HOME": str(self.folder / "data"), "XDG_CONFIG_HOME": str(self.folder / "config"),
                    "EMBERLINE_PROCESS_TREE": str(os.getpid())}
        (self.folder / "data").mkdir()
        self.process = None

    def launch(self, *arguments, **variables):
        self.log = self.enterContext(tempfile.TemporaryFile("w+"))
        # GTK keeps much until exit, which LeakSanitizer cannot tell from a leak.
        env = {**self.env, "G_DEBUG": "fatal-warnings", "ASAN_OPTIONS": "detect_leaks=0", **variables}
        self.process = subprocess.Popen([self.program, *map(str, arguments)], env=env, stderr=self.log)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.application = self.wait_for(self.find_application, "the application")
        self.window = xdotool("search", "--sync", "--onlyvisible", "--pid", self.process.pid).split()[-1]
        xdotool("mousemove", 0, 0, "windowmove", self.window, 0, 0, "windowactivate", "--sync", self.window)

    def tearDown(self):
        """Closing runs the code that takes everything apart, so it is part of every test."""
        if self.process is not None:
            subprocess.run(["gapplication", "action", "io.github.emberline.Emberline", "quit"], check=False)
            self.assertEqual(self.process.wait(PATIENCE_SECONDS), 0, self.read_log())

    def read_log(self):
        self.log.seek(0)
        return self.log.read()

    def find_application(self):
        desktop = Atspi.get_desktop(0)
        children = (desktop.get_child_at_index(position) for position in range(desktop.get_child_count()))
        return next((child for child in children if child and child.get_process_id() == self.process.pid), None)

    def wait_for(self, probe, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.assertIsNone(self.process.poll(), self.read_log())
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                if found := probe():
                    return found
            except GLib.Error:
                pass  # The widget went away while we were asking about it.
            time.sleep(0.1)
        words = dict.fromkeys(name for name in self.names() if not re.fullmatch(r"(Gtk|Adw|Ember)\w+", name))
        self.fail(f"Never saw {what}. On screen: {list(words)}")

    def nodes(self, within=None):
        self.application.set_cache_mask(Atspi.Cache.NONE)
        return walk(within or self.application)

    def names(self, within=None):
        return [name for node in self.nodes(within) if (name := node.get_name())]

    def see(self, pattern, within=None, role=None):
        """Waits for something whose whole name matches, and returns it."""
        def probe():
            return next((node for node in self.nodes(within) if re.fullmatch(pattern, node.get_name() or "", re.S)
                         and role in (None, node.get_role_name())), None)

        return self.wait_for(probe, pattern)

    def miss(self, pattern, within=None):
        self.wait_for(lambda: not any(re.fullmatch(pattern, name) for name in self.names(within)),
                      f"the end of {pattern}")

    def hear(self, canvas, pattern):
        """Waits until a canvas describes its focus like this, and returns the match."""
        return self.wait_for(lambda: re.search(pattern, canvas.get_description(), re.S), f"the description {pattern}")

    def box(self, node):
        box = node.get_extents(Atspi.CoordType.WINDOW)
        frame = self.application.get_child_at_index(0).get_extents(Atspi.CoordType.WINDOW)
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        border = (int(geometry["WIDTH"]) - frame.width) // 2
        return box.x + border, box.y + border, box.width, box.height

    def point_at(self, node, x=0.5, y=0.5):
        """Fractions are of the widget's size, and whole numbers are pixels."""
        left, top, width, height = self.wait_for(lambda: (box := self.box(node))[3] > 0 and box, "its place")
        xdotool("mousemove", "--window", self.window, left + int(x * width if isinstance(x, float) else x),
                top + int(y * height if isinstance(y, float) else y), "sleep", 0.1)

    def click(self, node, x=0.5, y=0.5, times=1, button=1):
        self.point_at(node, x, y)
        xdotool("click", "--repeat", times, "--delay", 60, button, "sleep", 0.45)

    def press(self, *keys):
        for key in keys:
            xdotool("key", key, "sleep", 0.2)

    def type(self, text):
        xdotool("type", text)

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def activate(self, pattern, role=None):
        """For menus and dialogs, whose places on the screen GTK does not tell."""
        Atspi.Action.do_action(self.see(pattern, role=role), 0)

    def choose_file(self, title, path):
        xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}$", "windowactivate", "--sync", "sleep", 0.5)
        self.press("ctrl+a" if title == "Save As" else "ctrl+l")
        self.type(str(path))
        xdotool("sleep", 1)
        self.press("Return")
        xdotool("windowactivate", "--sync", self.window)

    def paste(self, target="UTF8_STRING"):
        return subprocess.run(["xclip", "-selection", "clipboard", "-out", "-target", target], capture_output=True,
                              timeout=PATIENCE_SECONDS).stdout

    def quit(self):
        self.tearDown()
        self.process = None

    def screenshot(self):
        path = self.folder / "window.png"
        subprocess.run(["import", "-window", self.window, path], check=True)
        return path

    def count_pixels(self, color):
        """Counts the pixels of the window that are close to a colour."""
        command = ["convert", self.screenshot(), "-fuzz", "4%", "-fill", "black", "+opaque", color,
                   "-fill", "white", "-opaque", color, "-format", "%[fx:round(mean*w*h)]", "info:"]
        return int(float(subprocess.run(command, check=True, capture_output=True, text=True).stdout))

    def cli(self, *arguments):
        result = subprocess.run([CLI, *map(str, arguments), "--json"], env=self.env, check=True, capture_output=True)
        return json.loads(result.stdout)
