import os
import subprocess
import sys
from pathlib import Path

from harness import EXAMPLE, FIXTURES, WINDOW, WindowTest, xdotool

LEAD = r"Fuzzy\.EditDistance leads your code with [\d.]+%"
CONVERTED = FIXTURES / "interchange" / "shop-after.speedscope.json.zst"


class Opening(WindowTest):
    def test_first_screen_names_the_method_that_the_command_line_does(self):
        top = self.cli("top", EXAMPLE, "--mine")
        first = top["rows"][0]
        self.launch(EXAMPLE)
        self.see(rf"{first['label']} leads your code with {first['self'] / top['total']:.1%}")
        self.see(r"shop · \.NET 10.*")
        self.see("Active time: .*")

    def test_example_from_the_start_page(self):
        self.launch()
        self.click(self.see(".*Try an Example", role="push button"))
        self.see(LEAD)

    def test_recent_file_opens_again(self):
        self.launch(EXAMPLE)
        self.see(LEAD)
        self.press("ctrl+w")
        self.click(self.see(EXAMPLE.name, within=self.see("Recent Traces", role="list")))
        self.see(LEAD)

    def test_installed_copy_has_its_preferences(self):
        build = Path(WINDOW).parents[2]
        subprocess.run(["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", self.folder / "root"],
                       check=True)
        self.program = next((self.folder / "root").rglob("bin/emberline"))
        self.launch("--example")
        self.see(LEAD)
        self.press("ctrl+comma")
        self.see("1 trace, .* of at most .*")
        self.activate(".*Clear", role="push button")
        self.see("0 traces, .*")

    def test_missing_symbols_lead_to_their_list(self):
        self.launch(FIXTURES / "native" / "kiln-fp.perf.data.zst")
        self.see("Your Methods")
        self.press("alt+2", "Down", "asterisk")
        self.activate(".*Find Symbols…", role="push button")
        self.see("/srv/native/fp/kiln")

    def test_file_chooser(self):
        self.launch()
        self.see("Find Where the Time Goes")
        self.press("ctrl+o")
        self.choose_file("Open Trace", EXAMPLE)
        self.see(LEAD)

    def test_dropped_file_names_my_slow_method(self):
        self.launch()
        self.see("Find Where the Time Goes")
        source = subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"), CONVERTED])
        self.addCleanup(source.wait)
        self.addCleanup(source.kill)
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Drag source$").strip()
        xdotool("windowmove", window, 20, 200, "windowactivate", "--sync", window, "sleep", 0.5,
                "mousemove", "--window", window, 20, 10, "sleep", 0.3, "mousedown", 1)
        for x in 60, 120, 300, 600, 620:
            xdotool("sleep", 0.3, "mousemove", x, 230)
        xdotool("sleep", 0.5, "mouseup", 1)
        self.see(r"Validator\.Check leads your code with [\d.]+%")
        self.see(".*new Regex.*")
        self.miss(".*(CPU_TIME|UNMANAGED_CODE_TIME|WaitOne|WaitForSignal).*")

    def test_each_tab_keeps_its_own_selection(self):
        self.launch(EXAMPLE, FIXTURES / "library.nettrace.zst")
        self.see("library · .*")
        self.see("Active time: .*")
        self.click(self.see(".* of waiting left out", role="push button"))
        self.see("library · .*")
        self.see("All thread time: .*")
        self.press("ctrl+Page_Up")
        self.see("shop · .*")
        self.see("Active time: .*")
        self.press("ctrl+w")
        self.see("library · .*")
        self.see("All thread time: .*")

    def test_file_that_is_no_trace(self):
        path = self.folder / "<b>notes & more.txt"
        path.write_text("Remember the milk.\n")
        self.launch(path)
        self.see("Could Not Open “<b>notes & more.txt”")
        self.see("This is not a trace.*")

    def test_truncated_trace_shows_what_is_there_and_says_so(self):
        self.launch(FIXTURES / "truncated.nettrace.zst")
        self.see(r"The trace is truncated: .* is shown\.")
        self.see("Most method names are missing.*")
        self.see(r"Requests \d+ .*", role="push button")

    def test_loading_can_be_cancelled(self):
        """A pipe that stalls keeps the import going for as long as the test needs."""
        pipe = self.folder / "slow.nettrace"
        os.mkfifo(pipe)
        content = subprocess.run(["zstd", "-dc", EXAMPLE], check=True, capture_output=True).stdout
        with open(pipe, "r+b", buffering=0) as writer:
            writer.write(content[:30000])
            self.launch(pipe)
            self.see("Loading trace", role="progress bar")
            self.click(self.see(".*Cancel", role="push button"))
            self.see("Find Where the Time Goes")


class Appearance(WindowTest):
    LIGHT_MINE, DARK_MINE, TEXT = "#ffa348", "#b35400", "#1a1a1a"

    def open_flame_graph(self, **variables):
        self.launch(EXAMPLE, **variables)
        self.see(LEAD)
        self.press("alt+2")
        self.hear(self.see("Flame graph"), "All threads")

    def test_light(self):
        self.open_flame_graph()
        self.wait_for(lambda: self.count_pixels(self.LIGHT_MINE) > 10000, "own code in the light colour")
        self.assertLess(self.count_pixels(self.TEXT), 12000)

    def test_dark(self):
        self.open_flame_graph(ADW_DEBUG_COLOR_SCHEME="prefer-dark")
        self.wait_for(lambda: self.count_pixels(self.DARK_MINE) > 10000, "own code in the dark colour")
        self.assertLess(self.count_pixels(self.LIGHT_MINE), 100)

    def test_high_contrast_has_borders(self):
        self.open_flame_graph(ADW_DEBUG_HIGH_CONTRAST="1")
        self.wait_for(lambda: self.count_pixels(self.TEXT) > 20000, "borders round the frames")
