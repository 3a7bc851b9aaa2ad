"""Emberline's own recorder, on real .NET processes that the tests start."""

import json
import os
import re
import resource
import signal
import socket
import stat
import time
from pathlib import Path

from dotnet_tools import build, dotnet_trace, environment, require_sdk, run, shop_on_dotnet_8, started, tell
from heap_tools import PLANTED, dotnet_gcdump, follows, leaky
from private_bytes import find
from recording import RecordingTest

BRIEF = "--seconds", "1", "--requests", "24"


def setUpModule():
    require_sdk()


class Finding(RecordingTest):
    def test_processes_and_their_obstacles(self):
        app = self.shop("idle")
        closed = self.shop("idle", DOTNET_EnableDiagnostics="0")
        listed = {process["pid"]: process for process in self.json("ps")["processes"]}
        self.assertEqual((listed[app.pid]["name"], listed[app.pid]["runtime"][:8]), ("shop", ".NET 10."))
        self.assertNotIn(closed.pid, listed)
        self.assertIn(closed.pid, [process["pid"] for process in self.json("ps", "--all")["processes"]])
        result = self.run_cli("snapshot", "--pid", closed.pid, "-o", self.folder / "none.ember", status=3)
        self.assertIn("DOTNET_EnableDiagnostics", result.stderr)

        native = self.run_cli("snapshot", "--pid", os.getpid(), "-o", self.folder / "none.ember", status=3)
        self.assertRegex(native.stderr, r"not.* \.NET")

        variables = Path(f"/proc/{app.pid}/environ").read_text()
        stale = Path(re.search("TMPDIR=([^\0]*)", variables)[1], f"dotnet-diagnostic-{app.pid}-1-socket")
        with socket.socket(socket.AF_UNIX) as abandoned:
            abandoned.bind(str(stale))
        self.run_cli("monitor", "--pid", app.pid, "--duration", "1s")
        self.assertTrue(stale.exists())

        app.kill()
        app.wait()
        self.assertIn(str(app.pid), self.run_cli("monitor", "--pid", app.pid, status=3).stderr)

    def test_socket_that_never_answers(self):
        with socket.socket(socket.AF_UNIX) as mute:
            mute.bind(str(self.folder / "mute"))
            mute.listen()
            result = self.run_cli("monitor", "--socket", self.folder / "mute", status=3)
        self.assertIn("answer", result.stderr)


class Watching(RecordingTest):
    def check_gauges(self, *program):
        app = self.enterContext(started(*program, "mixed", "--seconds", "8", "--requests", "400", "--wait"))
        tell(app, "go")
        saved = self.folder / "counters.nettrace"
        lines = self.run_cli("monitor", "--pid", app.pid, "--duration", "4s", "--json", "-o", saved).stdout
        readings = [json.loads(line) for line in lines.splitlines()]
        for key in ("cpu_percent", "alloc_bytes_per_second", "heap_bytes", "exceptions_per_second", "pool_threads",
                    "requests_per_second", "latency_p95_ms", "resident_bytes"):
            self.assertGreater(max(reading[key] or 0 for reading in readings), 0, key)
        for key in "gc_percent", "contentions_per_second", "pool_queue", "read_bytes_per_second":
            self.assertTrue(any(reading[key] is not None for reading in readings), key)
        self.assertIn("heap", [series["name"] for series in self.json("counters", saved)["series"]])

    def test_dotnet_10(self):
        self.check_gauges("dotnet", build("shop"))

    def test_dotnet_8(self):
        self.check_gauges(*shop_on_dotnet_8())


class Recording(RecordingTest):
    def test_each_preset_finds_its_planted_method(self):
        for scenario, preset, metric, method in (
                ("cpu-before", "cpu", [], "Fuzzy.EditDistance"),
                ("alloc", "memory", ["--metric", "alloc"], "InvoiceRenderer"),
                ("lock", "waits", ["--metric", "lock"], "StockLedger.Reserve"),
                ("exceptions", "full", ["--metric", "exceptions"], "CouponValidator")):
            with self.subTest(scenario), started("dotnet", build("shop"), scenario, *BRIEF, "--wait") as app:
                self.begin(app, "--preset", preset, "--label", "größer", name=f"{scenario}.ember")
                tallies = self.serve(app)
                self.assertEqual(self.finish(signal.SIGINT)["ended_by"], "signal")
                info = self.json("info", self.path)
                self.assertIn(method, self.rows("top", self.path, "--mine", *metric)[0]["name"])
                self.assertEqual((info["truncated"], info["requests"]["count"]), (False, int(tallies["ok"])))
                self.assertEqual((info["process"]["name"], info["context"]["label"]), ("shop", "größer"))
                self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o600)

    def test_requests_have_commands_and_no_connection_string(self):
        app = self.enterContext(started("dotnet", build("library"), "--wait"))
        self.begin(app, "--preset", "requests", name="library.nettrace")
        tell(app, "go")
        app.stdout.readline()
        self.finish(signal.SIGTERM)
        self.assertEqual(find(self.path, ['"Authors"', "Data Source"]), ['"Authors"'])
        self.assertGreater(self.json("info", self.path)["queries"]["count"], 10)

    def test_microsoft_reads_our_nettrace(self):
        app = self.shop("cpu-before", *BRIEF)
        self.begin(app, name="plain.nettrace")
        self.serve(app)
        self.assertEqual(self.finish(signal.SIGTERM)["sampler"], "runtime")
        self.assertIn("EditDistance", run(dotnet_trace(), "report", self.path, "topN", "--inclusive", "-n", "100"))

        before = self.path.read_bytes()
        self.assertIn("--force", self.run_cli("record", "--pid", app.pid, "-o", self.path, status=(2, 3)).stderr)
        self.assertEqual(self.path.read_bytes(), before)

    def test_bounds_and_trigger(self):
        app = self.shop("cpu-before", "--seconds", "20", "--requests", "1200")
        self.begin(app, "--when", "cpu>30%", "--duration", "1s", until="Waiting")
        tell(app, "go")
        self.assertEqual(self.finish()["ended_by"], "duration")
        self.assertGreater(self.json("info", self.path)["requests"]["count"], 0)
        result = self.json("record", "--pid", app.pid, "--max-size", "400kB", "-o", self.folder / "small.nettrace")
        self.assertEqual(result["ended_by"], "size")

    def test_what_was_captured_outlives_the_target_and_the_disk(self):
        app = self.shop("cpu-before", "--seconds", "20", "--requests", "1200")
        tell(app, "go")
        self.begin(app, name="full.nettrace",  restore_signals=False,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)))
        self.finish(status=3)
        self.assertIn("incomplete, but opens", self.said)
        self.assertGreater(self.json("info", self.path)["events"], 0)

        self.begin(app, name="killed.ember")
        time.sleep(1.5)
        app.kill()
        self.assertEqual(self.finish()["ended_by"], "exit")
        self.assertGreater(self.json("top", self.path)["samples"], 0)

    def test_giving_up_on_the_names_keeps_the_samples(self):
        app = self.shop("cpu-before", "--seconds", "20", "--requests", "1200")
        tell(app, "go")
        self.begin(app, name="impatient.nettrace")
        time.sleep(1.5)
        app.send_signal(signal.SIGSTOP)
        self.addCleanup(app.send_signal, signal.SIGCONT)
        self.recorder.send_signal(signal.SIGINT)
        time.sleep(2)  # a signal within a second of the first is taken for its echo
        self.finish(signal.SIGTERM)
        self.assertNotIn("stopped answering", self.said)
        self.assertGreater(self.json("top", self.path, "--metric", "wall")["samples"], 0)

    def test_launch_begins_before_main(self):
        path = self.folder / "launched.ember"
        self.run_cli("record", "-o", path, "--preset", "full", "--", "dotnet", build("shop"), "healthy", *BRIEF,
                     env=environment(str(self.folder)))
        self.assertIn("Program.Main", " ".join(row["name"] for row in self.rows("events", path, "--kind", "jit")))


class Snapshots(RecordingTest):
    def test_ours_and_microsofts_find_the_planted_paths(self):
        ours = self.folder / "heap.ember"
        with leaky(2000, 3000) as app:
            theirs = app.dump(self.folder / "heap.gcdump")
            self.begin(app.process, "--preset", "memory")
            self.assertIn("pause", self.run_cli("snapshot", "--pid", app.process.pid, "-o", ours).stderr)
            self.finish(signal.SIGINT)
        for path in ours, theirs:
            for name, parts in PLANTED.items():
                self.assertTrue(follows(self.json("heap", path, "--path-to", name)["paths"][0], parts), name)

        report = run(dotnet_gcdump(), "report", theirs)
        heap = self.json("heap", theirs, "--limit", "0")
        counts = {row["name"]: row["count"] for row in heap["types"]}
        self.assertEqual(heap["bytes"], int(re.search(r"([\d,]+) +GC Heap bytes", report)[1].replace(",", "")))
        planted = re.findall(r"([\d,]+) +(Leaky\.\w+) +\[", report)
        self.assertGreater(len(planted), 10)
        for count, name in planted:
            self.assertEqual(counts[name], int(count.replace(",", "")), name)
