"""Recordings of perf, against what perf itself makes of them."""

import json
import re
import shutil
import unittest
from collections import Counter

from harness import FIXTURES, ROOT, CliTest, unpack

NATIVE = FIXTURES / "native"
CORPUS = ROOT.parent / "shared" / "corpus" / "native"
KILN = NATIVE / "kiln-fp.perf.data.zst"


class NativeTest(CliTest):
    def check_lists(self, path, expected, *options):
        rows = self.rows("top", path, "--by", "signature", *options)
        for key, column in ("top_self", "self_samples"), ("top_total", "total_samples"):
            ours = Counter()
            for row in rows:
                ours[re.sub(r"^Split\.(\w+).*", r"Split::\1", row["name"])] += row[column]
            self.assertEqual({row["name"]: ours[row["name"]] for row in expected[key]},
                             {row["name"]: row["samples"] for row in expected[key]})

    def check_threads(self, path, expected, *options):
        query = """SELECT tid, sum(metric = 'cpu'), total(weight * (metric = 'off-cpu'))
                   FROM samples JOIN threads ON threads.id = thread_id GROUP BY tid"""
        ours = {tid: (count, off) for tid, count, off in self.json("sql", path, query, *options)["rows"]}
        for thread in expected.get("threads", []):
            count, off = ours.get(thread["tid"], (0, 0))
            self.assertEqual(count, thread["samples"])
            # The answers leave out intervals that are open at either end of the recording.
            closed = (thread.get("blocked_ns", 0) + thread.get("preempted_ns", 0)) / 1e6
            if path.name.startswith("kiln"):
                self.assertAlmostEqual(off, closed, delta=0.01)
            self.assertGreaterEqual(off, closed - 0.01)


class WithoutBinaries(NativeTest):
    def test_script_text(self):
        expected = json.loads((NATIVE / "kiln-fp-script.expected.json").read_text())
        self.check_lists(NATIVE / "kiln-fp-script.txt.zst", expected, "--raw")

    def test_switch_records(self):
        expected = json.loads((NATIVE / "kiln-switch.expected.json").read_text())
        self.check_threads(NATIVE / "kiln-switch.perf.data.zst", expected)

    def test_missing_symbols_are_listed_with_their_share(self):
        result = self.run_cli("symbols", KILN, "--json")
        modules = {module["name"]: module for module in json.loads(result.stdout)["modules"]}
        self.assertIn("Symbols are missing for kiln", result.stderr)
        self.assertEqual((modules["libglaze.so"]["state"], modules["libglaze.so"]["self_samples"]), ("not-found", 561))
        self.assertRegex(self.rows("top", KILN, "--raw")[0]["name"], r"(kiln|libglaze\.so)\+0x[0-9a-f]+")

    def test_binary_of_another_build_is_refused(self):
        impostor = self.folder / "root" / "srv" / "native" / "fp" / "kiln"
        impostor.parent.mkdir(parents=True)
        shutil.copy("/bin/true", impostor)
        modules = self.json("symbols", KILN, "--symfs", self.folder / "root")["modules"]
        self.assertRegex(next(module["state"] for module in modules if module["name"] == "kiln"), "mismatch|other")

    def test_cut_recording_keeps_what_it_has(self):
        whole = unpack(KILN)
        cut = self.write("cut.data", whole[:len(whole) // 2])
        self.assertTrue(self.json("info", cut)["truncated"])
        self.assertTrue(0 < self.json("top", cut)["samples"] < 2810)


@unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
class Corpus(NativeTest):
    def test_every_recording(self):
        answers = sorted(CORPUS.glob("*.expected.json"))
        symfs = "--symfs", CORPUS / "symfs"
        self.assertTrue(answers)
        for answer in answers:
            name, expected = answer.name.split(".")[0], json.loads(answer.read_text())
            path = CORPUS / f"{name}.{'txt' if name.endswith('script') else 'perf.data'}.zst"
            with self.subTest(name):
                self.assertEqual(self.json("top", path, *symfs)["samples"], expected["samples"]["total"])
                self.check_lists(path, expected, "--raw", *symfs)
                self.check_threads(path, expected, *symfs)
                if "inlined" in expected:
                    self.check_lists(path, expected["inlined"], *symfs)

    def test_second_event_is_a_metric_of_its_own(self):
        top = self.json("top", CORPUS / "kiln-kernel.perf.data.zst", "--metric", "context-switches")
        self.assertEqual(top["samples"], 2683)
