"""Heap snapshots: real dumps of the workload `leaky`, and the corpus's answers."""

import json
import unittest
from xml.etree import ElementTree

from harness import FIXTURES, ROOT, CliTest, unpack
from heap_tools import PLANTED, follows

FIRST, SECOND, THIRD = (FIXTURES / "heap" / f"{name}.gcdump.zst" for name in ("first", "second", "third"))
WALKS = FIXTURES / "heap" / "walks.nettrace.zst"
CORPUS = ROOT.parent / "shared" / "corpus"


class HeapTest(CliTest):
    def types(self, *arguments):
        return {row["name"]: row for row in self.json(*arguments, "--limit", "0")["types"]}

    def check_path(self, path, name, parts):
        paths = self.json("heap", path, "--path-to", name)["paths"]
        self.assertTrue(follows(paths[0], parts), paths[0])


class Leaks(HeapTest):
    def test_each_planted_path(self):
        for name, parts in PLANTED.items():
            with self.subTest(name):
                self.check_path(FIRST, name, parts)

    def test_culprits_are_named(self):
        for name, words in (("PhotoViewModel", "event handler"), ("CachedQuote", "static QuotesByKey"),
                            ("ReportDraft", "timer"), ("UnclosedFile", "finalizer"), ("PinnedFrame[]", "pinned")):
            with self.subTest(name):
                self.assertIn(words, self.json("heap", FIRST, "--path-to", f"Leaky.{name}")["paths"][0]["summary"])

    def test_growth_between_two(self):
        """Two rounds lie between them, of 20 view-models and 2000 quotes each."""
        growth = self.types("diff", FIRST, SECOND)
        self.assertEqual(growth["Leaky.PhotoViewModel"]["delta_count"], 40)
        self.assertEqual(growth["Leaky.PhotoViewModel"]["delta_retained_bytes"], 40 * 100_048)
        self.assertEqual(growth["Leaky.CachedQuote"]["delta_count"], 4000)
        self.assertIn("40 more PhotoViewModel", self.json("diff", FIRST, SECOND)["summary"])

    def test_what_grows_every_time(self):
        growing = self.types("heap", THIRD, "--earlier", FIRST, "--earlier", SECOND, "--growing")
        self.assertIn("Leaky.PhotoViewModel", growing)
        self.assertNotIn("Leaky.JournalLink", growing)

    def test_groups_add_up_to_the_heap(self):
        for grouping in "type", "namespace", "module":
            heap = self.json("heap", FIRST, "--by", grouping, "--limit", "0")
            self.assertEqual(sum(row["bytes"] for row in heap["types"]), heap["bytes"])

    def test_filter_applies_to_types(self):
        self.assertEqual({name.split(".")[0] for name in self.types("heap", FIRST, "--filter", "ns:Leaky")}, {"Leaky"})

    def test_walks_in_a_trace(self):
        first, second = (self.types("heap", WALKS, "--snapshot", number) for number in (1, 2))
        self.assertEqual((first["Leaky.CachedQuote"]["count"], second["Leaky.CachedQuote"]["count"]), (500, 1500))
        self.assertNotIn("Leaky.WeakOnly", second)
        self.check_path(WALKS, "Leaky.Annotation", ["OpenWidgets", "Leaky.Widget"])

    def test_retention_picture(self):
        path = self.folder / "why.svg"
        self.run_cli("render", SECOND, "--view", "retention", "--baseline", FIRST, "-o", path)
        words = " ".join(ElementTree.parse(path).getroot().itertext())
        self.assertRegex(words, "(?s)40 more PhotoViewModel.*static SettingsChanged")

    def test_damaged_dump_is_refused_by_name(self):
        whole = unpack(FIRST)
        for size in 40, 300, len(whole) // 3, len(whole) * 2 // 3:
            with self.subTest(size):
                result = self.run_cli("heap", self.write("cut.gcdump", whole[:size]), status=3)
                self.assertRegex(result.stderr, "cut.gcdump: .*(damaged|cut|ends|incomplete)")

    def test_unknown_type_is_a_usage_error(self):
        self.assertIn("Nonesuch", self.run_cli("heap", FIRST, "--path-to", "Nonesuch", status=2).stderr)


@unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
class Corpus(HeapTest):
    def check(self, path, expected):
        heap = self.json("heap", path, "--sort", "bytes", "--limit", "0")
        by_name = {row["name"]: row for row in heap["types"]}
        for key in "objects", "bytes", "references":
            self.assertEqual(heap[key], expected[key])
        self.assertEqual([{key: row[key] for key in ("name", "count", "bytes")} for row in heap["types"][:15]],
                         expected["top_types"])
        self.assertEqual([{key: row[key] for key in ("type", "retained_bytes")} for row in heap["dominators"][:10]],
                         expected["top_retained"])
        for row in expected["retained_by_type"]:
            self.assertEqual(by_name[row["name"]]["retained_bytes"], row["retained_bytes"], row["name"])
        for planted in expected["planted"]:
            self.check_path(path, planted["type"], planted["path_contains"])

    def test_every_snapshot(self):
        paths = sorted((CORPUS / "heap").glob("*.zst"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.check(path, json.loads(path.with_name(f"{path.name.split('.')[0]}.expected.json").read_text()))

    def test_v8_snapshot(self):
        path = CORPUS / "interchange" / "node-leak.heapsnapshot.zst"
        expected = json.loads(path.with_suffix(".expected.json").read_text())
        types = self.types("heap", path)
        self.assertEqual(self.json("heap", path)["bytes"], expected["total"])
        for key, column in ("top_self", "bytes"), ("top_total", "retained_bytes"):
            self.assertEqual([types[row["name"]][column] for row in expected[key]],
                             [row["value"] for row in expected[key]])
        steps = self.json("heap", path, "--path-to", "LeakedView")["paths"][0]["steps"]
        self.assertLessEqual({"bus", "handlers"}, {step["field"] for step in steps})
