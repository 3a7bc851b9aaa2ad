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

import accessible

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE = ROOT / "data" / "example.nettrace.zst"
WINDOW = os.environ.get("EMBERLINE", str(ROOT / "_build" / "src" / "widgets" / "emberline"))
CLI = os.environ.get("EMBERLINE_CLI", str(ROOT / "_build" / "src" / "cli" / "emberline-cli"))
PATIENCE_SECONDS = int(os.environ.get("EMBERLINE_TEST_PATIENCE", 40))
TAB_STOPS = 45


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
    # Apart, or the file chooser would list what a portal mounts in the second.
    home, runtime = (tempfile.mkdtemp(dir=folder.name) for _ in range(2))
    os.environ.update(DISPLAY=":" + server.stdout.readline().strip(), HOME=home, XDG_RUNTIME_DIR=runtime,
                      GDK_BACKEND="x11", GSK_RENDERER="cairo", GSETTINGS_BACKEND="memory", GIO_USE_VFS="local",
                      GTK_USE_PORTAL="0", ADW_DISABLE_PORTAL="1", LC_ALL="C.UTF-8")
    bus = start_service("dbus-daemon", "--session", "--nofork", "--print-address", stdout=subprocess.PIPE)
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
    start_service("openbox", "--startup", "echo ready", stdout=subprocess.PIPE).stdout.readline()


start_desktop()


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, capture_output=True, text=True,
                          timeout=PATIENCE_SECONDS).stdout


class WindowTest(unittest.TestCase):
    program = WINDOW
    given = b""  # what a test itself last put on the clipboard, which outlasts it

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emberline-")))
        # GTK leaks a little itself: see tests/sanitizers/leaks.
        self.env = {"ASAN_OPTIONS": "detect_leaks=0", **os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"),
                    "XDG_DATA_HOME": str(self.folder / "data"), "XDG_CONFIG_HOME": str(self.folder / "config"),
                    "EMBERLINE_PROCESS_TREE": str(os.getpid())}
        (self.folder / "data").mkdir()
        self.process = None

    def launch(self, *arguments, **variables):
        self.log = self.enterContext(tempfile.TemporaryFile("w+"))
        env = {**self.env, "G_DEBUG": "fatal-warnings", **variables}
        self.process = subprocess.Popen([self.program, *map(str, arguments)], env=env, stderr=self.log)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.application = self.wait_for(self.find_application, "the application")
        self.window = self.find_window("--class", "emberline")
        xdotool("mousemove", 0, 0, "windowmove", self.window, 0, 0, "windowactivate", "--sync", self.window)

    def find_application(self):
        return accessible.find_application(self.process.pid)

    def find_window(self, *criteria):
        """xdotool's own waiting fails if a menu closes while it looks."""
        command = ["xdotool", "search", "--onlyvisible", *criteria]
        return self.wait_for(lambda: subprocess.run(command, capture_output=True, text=True).stdout.split(),
                             criteria[-1])[-1]

    def tearDown(self):
        """Closing runs the code that takes everything apart, so it is part of every test."""
        if self.process is not None:
            subprocess.run(["gapplication", "action", "io.github.emberline.Emberline", "quit"], check=False)
            self.assertEqual(self.process.wait(PATIENCE_SECONDS), 0, self.read_log())

    def read_log(self):
        self.log.seek(0)
        return self.log.read()

    def wait_for(self, probe, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.assertIsNone(self.process.poll(), self.read_log())
            if found := probe():
                return found
            time.sleep(0.1)
        words = dict.fromkeys(name for name in self.names() if not re.fullmatch(r"(Gtk|Adw|Ember)\w+", name))
        self.fail(f"Never saw {what}. On screen: {list(words)}")

    def nodes(self, within=None):
        return accessible.walk(within or self.application)

    def names(self, within=None):
        return [node.name for node in self.nodes(within) if node.name]

    def see(self, pattern, within=None, role=None):
        """Waits for something whose whole name matches, and returns it."""
        def probe():
            return next((node for node in self.nodes(within) if re.fullmatch(pattern, node.name, re.S)
                         and role in (None, node.role)), None)

        return self.wait_for(probe, pattern)

    def miss(self, pattern, within=None):
        self.wait_for(lambda: not any(re.fullmatch(pattern, name) for name in self.names(within)),
                      f"the end of {pattern}")

    def hear(self, canvas, pattern):
        """Waits until a canvas describes its focus like this, and returns the match."""
        return self.wait_for(lambda: re.search(pattern, canvas.get_description(), re.S), f"the description {pattern}")

    def box(self, node):
        left, top, width, height = node.get_box() or (0, 0, 0, 0)
        frame_left, frame_top, frame_width, _ = accessible.list_children([self.application])[0][0].get_box()
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        border = (int(geometry["WIDTH"]) - frame_width) // 2
        return left - frame_left + border, top - frame_top + border, width, height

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

    def tab_to(self, pattern):
        """Presses Tab until the focus is on something whose whole name matches."""
        passed = []
        for _ in range(TAB_STOPS):
            node = accessible.find_focused(self.nodes())
            if node and re.fullmatch(pattern, node.name, re.S):
                return
            passed.append(node and node.name)
            self.press("Tab")
        self.fail(f"Tab never led to {pattern}, but to {passed}")

    def activate(self, pattern, role=None):
        """For menus and dialogs, whose places on the screen GTK does not tell."""
        self.assertTrue(self.see(pattern, role=role).activate())

    def choose_file(self, title, path):
        xdotool("windowactivate", "--sync", self.find_window("--name", f"^{title}$"), "sleep", 0.5)
        self.press("ctrl+a" if title == "Save As" else "ctrl+l")
        # Pasted, since the chooser would complete what is typed.
        WindowTest.given = os.fsencode(path)
        subprocess.run(["xclip", "-selection", "clipboard"], input=self.given, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL, check=True)
        self.press("ctrl+v")
        xdotool("sleep", 1)
        self.press("Return")
        if title == "Save As":
            self.wait_for(path.exists, path.name)
        xdotool("windowactivate", "--sync", self.window)

    def paste(self, target="UTF8_STRING"):
        command = ["xclip", "-selection", "clipboard", "-out", "-target", target]

        def probe():
            content = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS).stdout
            return content != self.given and content

        return self.wait_for(probe, "anything on the clipboard")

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
