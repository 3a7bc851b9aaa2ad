"""The window outlasts whatever is done to it, at whatever moment. A warning is fatal."""

import os
import random
import shutil
import subprocess

from harness import EXAMPLE, FIXTURES, WindowTest, xdotool

LEAD = ".* leads your code with .*"
N_ACTIONS = int(os.environ.get("EMBERLINE_RANDOM_ACTIONS", 120))
KEYS = ("alt+0 alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+Left alt+Right F9 Up Down Left Right Return Escape Tab space "
        "asterisk plus minus Home End ctrl+f ctrl+z ctrl+c ctrl+shift+c ctrl+Tab Menu").split()
TERMS = "ns:Shop", "-Linq", "fold:System", "from:Search", "kind:mine", "time:1s..2s", "/(", "event:gc", "nothing"
HEAPS = FIXTURES / "heap"


class Endurance(WindowTest):
    def act(self, chance):
        """The pointer keeps below the header bar, whose buttons close the window and attach to processes."""
        def place():
            return "mousemove", "--window", self.window, chance.randrange(20, 1180), chance.randrange(110, 700)

        xdotool(*chance.choice([
            ["key", chance.choice(KEYS)], ["key", chance.choice(KEYS[:7])],
            [*place(), "click", "--repeat", chance.choice([1, 2]), "--delay", 30, 1],
            [*place(), "click", 3, "sleep", 0.1, "key", *["Down"] * chance.randrange(6), "Return"],
            [*place(), "keydown", "ctrl", "click", chance.choice([4, 5]), "keyup", "ctrl"],
            [*place(), "mousedown", 1, *place(), *place(), "mouseup", 1],
            ["key", "Escape", "ctrl+l", "type", "--", chance.choice(TERMS) + "\n"]]))
        xdotool("sleep", 0.08)

    def test_random_actions(self):
        chance = random.Random(int(os.environ.get("EMBERLINE_RANDOM_SEED", 1)))
        self.launch(HEAPS / "walks.nettrace.zst", FIXTURES / "library.nettrace.zst", EXAMPLE)
        self.see(LEAD)
        for _ in range(N_ACTIONS):
            self.act(chance)
            self.assertIsNone(self.process.poll(), self.read_log())

    def open_too(self, *arguments):
        subprocess.run([self.program, *arguments], env=self.env, check=True)

    def test_tab_is_closed_in_every_phase(self):
        """Each delay finds it somewhere else: reading, indexing, comparing, finding dominators or drawing."""
        comparison = EXAMPLE, "--baseline", FIXTURES / "cpu-before.nettrace.zst"
        self.launch(FIXTURES / "cpu-after.nettrace.zst")
        self.see("shop · .*")
        for delay in 0, 0.05, 0.2, 0.5, 1:
            for arguments in comparison, [HEAPS / "third.gcdump.zst"]:
                shutil.rmtree(self.folder / "cache" / "emberline", ignore_errors=True)
                self.open_too(*arguments)
                xdotool("sleep", delay, "key", "ctrl+shift+c", "ctrl+w", "sleep", 0.2)
        self.see("cpu-after.*", role="frame")
        self.quit()
        self.assertEqual(self.cli("top", EXAMPLE), self.cli("top", EXAMPLE, "--no-cache"))

    def test_large_file_has_a_partial_picture_with_names(self):
        """The same events over and over, between the trace's real beginning and its rundown."""
        whole = subprocess.run(["zstd", "-dc", EXAMPLE], check=True, capture_output=True).stdout
        start = whole.index(b"EventBlock", len(whole) // 4) - 15
        end = whole.index(b"EventBlock", start + 100) - 15
        path = self.folder / "large.nettrace"
        with open(path, "wb") as file:
            file.writelines([whole[:end], *[whole[start:end] * 4] * (400_000_000 // (end - start)), whole[end:]])
        self.launch(path)
        self.see("Partial Picture, Still Indexing")
        graph = self.see("Partial flame graph")
        self.click(graph, 10, 30)
        self.hear(graph, r"Thread\.StartCallback")
        self.click(self.see(".*Cancel", role="push button"))
        self.see("Find Where the Time Goes")
        self.wait_for(lambda: not any((self.folder / "cache" / "emberline").iterdir()), "the draft go")

    def test_file_that_vanishes_can_be_explored_and_saved(self):
        path, bundle = self.folder / "app.nettrace", self.folder / "review.ember"
        shutil.copy(EXAMPLE, path)
        self.launch(path)
        self.see(LEAD)
        path.unlink()
        self.press("alt+2")
        self.hear(self.see("Flame graph"), "All threads")
        self.press("ctrl+shift+s")
        self.choose_file("Save As", bundle)
        self.assertEqual(self.cli("top", bundle)["total"], self.cli("top", EXAMPLE)["total"])
