"""Notes, pictures, bundles, exports and queries."""

import json
import struct
import subprocess

from harness import CLI, FIXTURES, WindowTest

SLOW, FIXED = (FIXTURES / f"cpu-{name}.nettrace.zst" for name in ("before", "after"))
NOTE = "Quadratic <b>& slow"


class Sharing(WindowTest):
    def annotate(self, *arguments):
        self.launch(SLOW, *arguments)
        self.see("Your Methods")
        self.press("alt+2", "Down", "asterisk")
        self.see(r"Shop\.Catalog\.Fuzzy\.EditDistance.*")
        self.press("n")
        self.enter(NOTE)
        self.see(NOTE, role="list item")

    def test_evidence_for_a_review(self):
        self.annotate()
        self.press("ctrl+shift+c")
        picture = self.paste("image/png")
        self.assertEqual(struct.unpack_from(">I", picture, 16), (1800,))

        # The command line draws the same pixels, and as SVG its words can be read.
        for name in "same.png", "same.svg":
            subprocess.run([CLI, "render", SLOW, "-o", self.folder / name], env=self.env, check=True)
        self.assertEqual(picture, (self.folder / "same.png").read_bytes())
        words = (self.folder / "same.svg").read_text()
        self.assertRegex(words, "(?s)Quadratic &lt;b&gt;&amp; slow.*Framework.*cpu-before.nettrace.zst · Active time")
        self.assertNotIn(str(SLOW.parent), words)

        self.process.kill()
        self.process.wait()
        self.launch(SLOW)
        self.click(self.see(NOTE, role="list item"), x=0.3)
        self.see(r"Shop\.Catalog\.Fuzzy\.EditDistance.*")
        self.see("Invert")

    def test_editing_deleting_and_undoing(self):
        self.annotate()
        self.click(self.see("Edit Note"))
        self.enter("Shorter")
        self.click(self.see("Delete Note", within=self.see("Shorter", role="list item")))
        self.miss("Shorter")
        self.activate(".*Undo", role="push button")
        self.see("Shorter", role="list item")

    def test_bundle_opens_as_it_was_saved(self):
        path = self.folder / "review.ember"
        self.annotate("--baseline", FIXED)
        self.press("ctrl+l")
        self.enter("ns:Shop")
        self.press("ctrl+shift+s")
        self.choose_file("Save As", path)
        self.quit()
        self.launch(path, XDG_DATA_HOME=str(self.folder / "colleague"), XDG_CACHE_HOME=str(self.folder / "colleague"))
        for name in NOTE, "Switch Off ns:Shop", ".*cpu-after.nettrace.*", "Baseline Widths":
            self.see(name)

    def test_preview_saves_a_picture_and_copies_markdown(self):
        path = self.folder / "picture.svg"
        self.annotate()
        self.press("ctrl+e")
        self.see("Preview")
        self.type("Search is slow")
        self.press("alt+s")
        self.choose_file("Save As", path)
        self.assertIn(">Search is slow<", path.read_text())
        self.activate(".*Copy as Markdown", role="push button")
        self.assertRegex(self.paste().decode(), r"(?s)\| .*EditDistance.*Quadratic")

    def test_export_from_the_menu(self):
        path = self.folder / "stacks.txt"
        self.launch(SLOW)
        self.click(self.see("Export"))
        self.activate("Collapsed Stacks…")
        self.choose_file("Save As", path)
        self.assertEqual(self.cli("top", path)["rows"][0]["name"], "Shop.Catalog.Fuzzy.EditDistance")

    def test_query_is_run_cancelled_and_copied(self):
        self.launch(SLOW)
        self.see("Your Methods")
        self.press("alt+6", "ctrl+a")
        self.type("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")
        self.press("ctrl+Return")
        self.activate("Stop", role="push button")
        self.press("alt+6", "ctrl+a")
        self.type("SELECT '=n' AS a, count(*) AS b FROM spans WHERE kind = 'request'")
        self.press("ctrl+Return")
        self.click(self.see("=n"), button=3)
        self.activate("Copy Table as CSV")
        self.assertEqual(self.paste().decode().split(), ["a,b", "'=n,60"])
        self.click(self.see("Export Result"))
        self.activate("As JSON…")
        self.choose_file("Save As", self.folder / "result.json")
        self.assertEqual(json.loads((self.folder / "result.json").read_text())["rows"], [["=n", 60]])
