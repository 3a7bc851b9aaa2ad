"""Notes, reports, bundles and redaction."""

import re
import shutil
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

from harness import FIXTURES, CliTest, fixture, unpack
from private_bytes import find

SLOW, FIXED = fixture("cpu-before"), fixture("cpu-after")
VERSION_1 = FIXTURES / "ember-1"
HOSTILE = '<b>&amp; "x" | *y* [z](http://e) `w`'


class ReviewTest(CliTest):
    def words(self, *arguments):
        path = self.folder / "picture.svg"
        self.run_cli("render", *arguments, "-o", path)
        return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())

    def export(self, source, name, *options):
        path = self.folder / name
        self.run_cli("export", source, "--format", path.suffix[1:], "-o", path, *options)
        return path

    def numbers(self, path):
        info = self.json("info", path)
        return ([info[key] for key in ("events", "samples", "gc", "contention", "requests", "queries")],
                self.rows("top", path, "--metric", "wall"))


class Pictures(ReviewTest):
    def test_every_view_has_its_note_and_caption(self):
        for view in "flame", "tree", "timeline", "summary", "methods", "object-types", "events":
            with self.subTest(view):
                words = self.words(SLOW, "--view", view, "--baseline", FIXED, "--from", "1s", "--filter", "ns:Shop",
                                   "--note", "EditDistance=Quadratic", "--note", "time:2s..3s=The spike")
                for expected in "Quadratic", "The spike", "cpu-before.nettrace", "cpu-after.nettrace", "ns:Shop":
                    self.assertIn(expected, words)
                self.assertNotIn(str(SLOW.parent), words)

    def test_notes_and_titles_stay_text(self):
        self.assertEqual(self.words(SLOW, "--title", HOSTILE, "--note", f"EditDistance={HOSTILE}").count(HOSTILE), 2)

    def test_data_loss_is_in_the_caption(self):
        self.assertRegex(self.words(fixture("dropped")), "Warning: .*lost")

    def test_note_on_nothing_is_a_usage_error(self):
        result = self.run_cli("render", SLOW, "--note", "Nonesuch=x", "-o", self.folder / "a.png", status=2)
        self.assertIn("Nonesuch", result.stderr)

    def test_report(self):
        path = self.folder / "my review.md"
        self.run_cli("report", SLOW, "--baseline", FIXED, "--note", f"EditDistance={HOSTILE}", "-o", path)
        text = path.read_text()
        pictures = re.findall(r"!\[.*?\]\(<?(.*?)>?\)", text)
        self.assertEqual(sorted(name.replace("%20", " ") for name in pictures),
                         sorted(picture.name for picture in self.folder.glob("*.png")))
        self.assertTrue(pictures)
        self.assertRegex(text, r"(?s)p95.*\| .*Fuzzy\\?\.EditDistance")
        self.assertNotRegex(text, r"(?<!\\)<b>|\[z\]\(")


class Bundles(ReviewTest):
    def test_stands_alone(self):
        current, baseline = (shutil.copy(path, self.folder) for path in (SLOW, FIXED))
        expected = self.numbers(current), self.words(current, "--baseline", baseline, "--mine", "--title", "T")
        bundle = self.export(current, "review.ember", "--baseline", baseline, "--mine")
        for path in current, baseline:
            (self.folder / path).unlink()
        shutil.rmtree(self.cache)
        self.assertEqual(self.numbers(bundle), expected[0])
        self.assertEqual(self.words(bundle, "--title", "T").replace("review.ember", SLOW.name), expected[1])
        self.assertEqual(self.export(bundle, "back.nettrace").read_bytes(), unpack(SLOW))

    def test_later_version_is_refused_by_name(self):
        bundle = self.export(SLOW, "future.ember")
        with closing(sqlite3.connect(bundle)) as connection:
            connection.execute("PRAGMA user_version = 99")
        self.assertRegex(self.run_cli("info", bundle, status=3).stderr, "future.ember: .*version 99")

    def test_tampering_is_an_error(self):
        original = self.export(SLOW, "original.ember")
        for change in ("DELETE FROM chunk WHERE position = 0", "UPDATE part SET size = 1 << 62",
                       "UPDATE chunk SET data = 7", "DROP TABLE chunk; CREATE VIEW chunk AS WITH RECURSIVE "
                       "c(part, position, data) AS (SELECT 1, 0, x'' UNION ALL SELECT * FROM c) SELECT * FROM c"):
            with self.subTest(change):
                path = self.write("tampered.ember", original.read_bytes())
                with closing(sqlite3.connect(path)) as connection:
                    connection.executescript(change)
                self.assertIn("tampered.ember", self.run_cli("info", path, "--no-cache", status=3).stderr)


class Version1(ReviewTest):
    """These files are as a release wrote them, and must open in every later one."""

    def test_recording(self):
        path = VERSION_1 / "recording.ember"
        self.assertEqual(self.json("info", path)["context"]["label"], "format 1")
        self.assertEqual(self.json("top", path)["metric"], "cpu")
        self.assertEqual(self.rows("top", path, "--mine")[0]["name"], "Shop.Catalog.Fuzzy.EditDistance")

    def test_bundles(self):
        for name in "review.ember", "redacted.ember":
            with self.subTest(name):
                self.assertEqual(self.numbers(VERSION_1 / name), self.numbers(SLOW))
                self.assertRegex(self.words(VERSION_1 / name), "Quadratic in the name.*ns:Shop.*cpu-after")

    def test_notes(self):
        shutil.copytree(VERSION_1 / "notes", self.folder / "data" / "emberline" / "notes")
        self.assertIn("Quadratic in the name", self.words(shutil.copy(SLOW, self.folder / "moved")))


class Privacy(ReviewTest):
    def check(self, source, secrets):
        self.assertEqual(find(self.export(source, "whole.ember"), secrets), secrets)
        outputs = [self.export(source, f"redacted.{kind}", "--redact")
                   for kind in ("ember", "nettrace", "speedscope", "collapsed", "pprof", "chrome")]
        for name, view in ("a.svg", "timeline"), ("b.svg", "events"), ("c.svg", "summary"), ("d.pdf", "events"):
            outputs.append(self.folder / name)
            self.run_cli("render", source, "--view", view, "-o", outputs[-1])
        outputs.append(self.folder / "report.md")
        self.run_cli("report", source, "-o", outputs[-1])
        self.assertEqual({path.name: find(path, secrets) for path in outputs}, {path.name: [] for path in outputs})
        for path in outputs[:2]:
            self.assertEqual(self.numbers(path), self.numbers(source))

    def test_sql_and_paths(self):
        self.check(fixture("library"), ['"Authors"', "/srv/demo", "no such table"])

    def test_urls_and_messages(self):
        source = fixture("net8-mixed")
        message = self.rows("events", source, "--kind", "exception")[0]["fields"]["message"]
        self.check(source, [message, "/mixed/17", "/price/", "127.0.0.1"])

    def test_private_details_on_request(self):
        self.assertIn('"Authors"', self.words(fixture("library"), "--view", "events", "--kind", "query",
                                              "--include-private", "--group", "name"))
