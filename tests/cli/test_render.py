"""`render` draws each view in each format, with text that stays text."""

import struct
import subprocess
from xml.etree import ElementTree

from harness import EXAMPLE, CliTest, fixture

TITLE = 'Größe <before> & "after"'
WORD_OF_VIEW = {"flame": "Fuzzy.EditDistance", "tree": "Fuzzy.EditDistance", "timeline": "GC"}


def texts_of(svg):
    return ["".join(text.itertext()) for text in svg.iterfind(".//{*}text")]


class Render(CliTest):
    def render(self, name, *options, trace=EXAMPLE):
        path = self.folder / name
        self.assertEqual(self.run_cli("render", trace, "-o", path, *options).stdout, "")
        return path

    def svg(self, *options, **keywords):
        return ElementTree.parse(self.render("picture.svg", *options, **keywords)).getroot()

    def png_size(self, *options):
        content = self.render("picture.png", *options).read_bytes()
        self.assertEqual(content[:8], b"\x89PNG\r\n\x1a\n")
        # A blank picture packs into much less.
        self.assertGreater(len(content), 10_000)
        return struct.unpack(">II", content[16:24])

    def test_png(self):
        for view in WORD_OF_VIEW:
            with self.subTest(view):
                self.assertEqual(self.png_size("--view", view, "--size", "900x500"), (900, 500))

    def test_scale(self):
        self.assertEqual(self.png_size("--mine", "--size", "600x400", "--scale", "2"), (1200, 800))

    def test_svg(self):
        for view, word in WORD_OF_VIEW.items():
            with self.subTest(view):
                svg = self.svg("--view", view, "--mine", "--size", "1000x700", "--title", TITLE)
                self.assertEqual((svg.get("width"), svg.get("height")), ("1000", "700"))
                self.assertIn(TITLE, texts_of(svg))
                self.assertIn(word, " ".join(texts_of(svg)))

    def test_pdf(self):
        for view, word in WORD_OF_VIEW.items():
            with self.subTest(view):
                path = self.render("picture.pdf", "--view", view, "--mine", "--title", TITLE)
                text = subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True, text=True).stdout
                self.assertIn(TITLE, text)
                self.assertIn(word, text)

    def test_names_with_markup_are_escaped(self):
        self.assertRegex(" ".join(texts_of(self.svg("--view", "tree", "--metric", "alloc"))), r"\w<\w")

    def test_control_characters_leave_svg_well_formed(self):
        self.assertRegex(texts_of(self.svg("--title", "bell\a and escape\x1b end"))[0], "^bell.*end$")

    def test_title_is_the_file_name_by_default(self):
        self.assertEqual(texts_of(self.svg())[0], EXAMPLE.name)

    def test_dark(self):
        def brightness(*options):
            return sum(bytes.fromhex(self.svg(*options).find("{*}rect").get("fill")[1:])) / 3
        self.assertTrue(brightness("--dark") < 64 and brightness() > 192)

    def test_selection_applies(self):
        texts = " ".join(texts_of(self.svg("--metric", "lock", "--mine")))
        self.assertIn("StockLedger.Reserve", texts)
        self.assertNotIn("EditDistance", texts)

    def test_timeline_shows_commands_and_the_main_thread(self):
        texts = " ".join(texts_of(self.svg("--view", "timeline", trace=fixture("library"))))
        self.assertIn("Database", texts)
        self.assertIn("Main", texts)

    def test_timeline_keeps_the_row_of_a_thread_that_the_filter_empties(self):
        self.assertIn("Main", " ".join(texts_of(self.svg("--view", "timeline", "--filter", "EditDistance"))))

    def test_same_input_gives_the_same_picture(self):
        self.assertEqual(self.render("first.svg").read_text(), self.render("second.svg", "--no-cache").read_text())

    def test_output_that_cannot_be_written(self):
        result = self.run_cli("render", EXAMPLE, "-o", self.folder / "no-such-folder" / "picture.png", status=3)
        self.assertIn("no-such-folder", result.stderr)
