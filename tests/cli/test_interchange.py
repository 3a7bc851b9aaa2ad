"""Other tools' formats, in and out."""

import codecs
import gzip
import json
import os
import re
import subprocess
import unittest
from collections import Counter

from harness import EXAMPLE, FIXTURES, CliTest, fixture, unpack
from peer_tools import has, read_with_speedscope

FOLDER = FIXTURES / "interchange"
SELECTION = "--from", "1s", "--to", "3s", "--filter", "fold:System.Linq"


class Opening(CliTest):
    def own_methods(self, path):
        return [(row["name"], row["label"], row["module"]) for row in self.rows("top", path, "--mine")[:3]]

    def test_conversions_name_the_same_methods_as_the_trace(self):
        for name in "example.speedscope.json.zst", "example.chromium.json.zst":
            with self.subTest(name):
                self.assertEqual(self.own_methods(FOLDER / name)[0], self.own_methods(EXAMPLE)[0])
                names = " ".join(row["name"] for row in self.rows("top", FOLDER / name, "--metric", "wall"))
                self.assertNotRegex(names, r"CPU_TIME|UNMANAGED_CODE_TIME|Thread \(\d+\)|Process\d* ")

    def test_go_and_node(self):
        for name, scale in ("go-allocs.pprof", 1), ("node-orders.cpuprofile.zst", 1e-3):
            expected = json.loads((FOLDER / f"{name.removesuffix('.zst')}.expected.json").read_text())
            ours = {row["name"]: row["self"] for row in self.rows("top", FOLDER / name, "--raw")}
            for row in expected["top_self"]:
                self.assertAlmostEqual(ours[row["name"]], row["value"] * scale, places=3)
        metrics = self.json("info", FOLDER / "go-allocs.pprof")["metrics"]
        self.assertLessEqual({"alloc_objects", "inuse_space"}, set(metrics))

    def test_counters(self):
        for kind in "csv", "json":
            series = self.json("counters", FOLDER / f"counters.{kind}.zst", "--name", "*exceptions*")["series"]
            self.assertGreater(max(value for _, value in series[0]["points"]), 100)

    def test_text_however_it_is_saved(self):
        text = "main;größe 3\n\nmain;other 1\n"
        contents = (codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), text.encode("utf-16"),
                    gzip.compress(text.encode()))
        for content in contents:
            rows = self.rows("top", self.write("stacks", content))
            self.assertEqual([(row["name"], row["self"]) for row in rows], [("größe", 3), ("other", 1), ("main", 0)])

    def test_standard_input(self):
        self.assertEqual(self.json("top", "-", input="a;b 2\na 5\n")["total"], 7)

    def test_unbalanced_events_are_repaired_and_counted(self):
        events = [{"ph": phase, "name": name, "ts": time, "pid": 1, "tid": 1}
                  for phase, name, time in (("B", "outer", 0), ("E", "inner", 3000), ("B", "inner", 1000),
                                            ("E", "outer", 5000), ("E", "stray", 6000))]
        path = self.write("trace.json", json.dumps(events).encode())
        self.assertEqual({row["name"]: row["self"] for row in self.rows("top", path)}, {"outer": 3, "inner": 2})
        self.assertIn("repaired-events", self.json("info", path)["warning_codes"])

    def test_formats_that_are_known_and_not_read(self):
        core = b"\x7fELF\x02\x01\x01" + bytes(9) + b"\x04\x00" + bytes(200)
        session = b"PK\x03\x04" + bytes(26) + b"metadata.xml" + bytes(200)
        for content, advice in (core, "dotnet-gcdump"), (b"MDMP" + bytes(200), "core dump"), (session, "diagsession"):
            self.assertIn(advice, self.run_cli("info", self.write("unknown", content), status=3).stderr)


class Writing(CliTest):
    def export(self, kind, *options, source=EXAMPLE):
        path = self.folder / f"exported.{kind}"
        self.run_cli("export", source, "--format", kind, "-o", path, *options)
        return path

    def costs(self, path, *options):
        return Counter({row["name"]: row["self"] for row in self.rows("top", path, *options)})

    def test_round_trips(self):
        expected = self.costs(EXAMPLE, *SELECTION)
        for kind in "speedscope", "collapsed", "pprof", "chrome":
            with self.subTest(kind):
                actual = self.costs(self.export(kind, *SELECTION), "--raw")
                scale = expected.total() / actual.total() if kind == "collapsed" else 1
                for name, cost in expected.most_common(10):
                    self.assertAlmostEqual(actual[name] * scale, cost, delta=0.01 + cost * 1e-4, msg=name)

    def test_chrome_has_the_spans(self):
        info = self.json("info", fixture("net8-mixed"))
        events = json.loads(self.export("chrome", source=fixture("net8-mixed")).read_text())["traceEvents"]
        kinds = Counter(event.get("cat") for event in events if event["ph"] in "Xb")
        self.assertEqual((kinds["request"], kinds["lock"]), (info["requests"]["count"], info["contention"]["count"]))
        self.assertGreaterEqual(kinds["gc"], info["gc"]["count"])

    @unittest.skipUnless(has("node", "npm"), "there is no Node.js to run speedscope with")
    def test_speedscope_reads_our_totals(self):
        name, cost = self.costs(EXAMPLE, *SELECTION).most_common(1)[0]
        share = cost / self.json("top", EXAMPLE, *SELECTION)["total"]
        for kind in "speedscope", "collapsed", "chrome":
            with self.subTest(kind):
                theirs = read_with_speedscope(self.export(kind, *SELECTION))
                scale = {"nanoseconds": 1e-6, "microseconds": 1e-3, "milliseconds": 1}.get(theirs["unit"])
                found = sum(value for frame, value in theirs["self"].items() if name in frame)
                self.assertAlmostEqual(found * scale if scale else found / theirs["total"], cost if scale else share, 2)

    @unittest.skipUnless(has("go"), "there is no go on PATH to run pprof with")
    def test_pprof_reads_our_totals(self):
        name, cost = self.costs(EXAMPLE, *SELECTION).most_common(1)[0]
        report = subprocess.run(["go", "tool", "pprof", "-top", "-unit=ms", self.export("pprof", *SELECTION)],
                                env={**os.environ, "CGO_ENABLED": "0"}, check=True, capture_output=True,
                                text=True).stdout
        self.assertAlmostEqual(float(re.search(r"of ([\d.]+)ms total", report)[1]),
                               self.json("top", EXAMPLE, *SELECTION)["total"], delta=0.01)
        self.assertAlmostEqual(float(re.search(rf"^ *([\d.]+)ms .*{name}", report, re.M)[1]), cost, delta=0.01)

    def test_the_trace_itself_is_never_written_over(self):
        path = self.write("only.nettrace", unpack(EXAMPLE))
        self.run_cli("export", path, "--format", "collapsed", "-o", path, status=2)
        self.assertEqual(path.read_bytes(), unpack(EXAMPLE))
