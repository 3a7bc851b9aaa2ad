"""Fresh captures of the real runtime, taken with Microsoft's dotnet-trace."""

import json
import re
import runpy

from dotnet_tools import WORKLOADS, build, collect, dotnet_trace, require_sdk, run
from library_checks import LibraryTest


def setUpModule():
    require_sdk()


class Live(LibraryTest):
    def test_agrees_with_top_n(self):
        trace = self.folder / "shop.nettrace"
        collect(trace, [], build("shop"), "cpu-before")
        report = run(dotnet_trace(), "report", trace, "topN", "--inclusive", "--verbose", "--number", "200")
        theirs = {}
        for name, share in re.findall(r"^\d+\. +([^\s(]+).*? ([\d.]+)% +[\d.]+%", report, re.MULTILINE):
            theirs.setdefault(name, float(share))
        ours = {row["name"]: row["total"] for row in self.rows("top", trace, "--metric", "wall", "--raw")}

        # topN weighs a sample by the time to the thread's next one, even across a long absence, so its
        # total is larger. The main thread, which is in every tick, is a measure that both share.
        ms_per_percent = ours["Harness.Runner+<Run>d__0.MoveNext"] / theirs["Runner+<Run>d__0.MoveNext"]
        for name in "Shop.Catalog.Fuzzy.EditDistance", "System.Threading.LowLevelLifoSemaphore.WaitForSignal":
            with self.subTest(name):
                expected = theirs[".".join(name.split(".")[-2:])] * ms_per_percent
                self.assertAlmostEqual(ours[name], expected, delta=0.25 * expected)
        self.assertEqual(self.rows("top", trace, "--mine")[0]["name"], "Shop.Catalog.Fuzzy.EditDistance")

    def test_calls_find_their_request_through_kestrels_activity(self):
        trace = self.folder / "kestrel.nettrace"
        run(WORKLOADS / "capture.py", "--profile", "firehose", trace, build("shop"), "nplus1", "--requests", "4",
            "--seconds", "1")
        requests = [row["request"] for row in self.rows("events", trace, "--kind", "http")]
        self.assertEqual(sorted(requests, key=str), sorted([1, 2, 3, 4] * 25))
        self.assertEqual(self.rows("events", trace, "--kind", "activity"), [])

    def record_library(self, *options):
        trace = self.folder / "library.nettrace"
        return trace, json.loads(collect(trace, list(options), build("library")))

    def test_explicit_rules(self):
        rules = runpy.run_path(str(WORKLOADS / "capture.py"))["RULES"].replace("\n", r"\n")
        trace, tallies = self.record_library(
            "--providers", "Microsoft.AspNetCore.Hosting,System.Net.Http,System.Threading.Tasks.TplEventSource:0x80:4,"
            f'Microsoft-Diagnostics-DiagnosticSource:2:4:FilterAndPayloadSpecs="{rules}"')
        self.check_commands(trace, tallies)
        self.check_failed_commands(trace, tallies)
        self.check_statuses(trace, tallies)

    def test_database_profile(self):
        trace, tallies = self.record_library("--profile", "database", "--providers", "Microsoft.AspNetCore.Hosting")
        self.check_commands(trace, tallies)

        # This profile has no event for a command that fails. Such a one still ends with its request.
        ends = {row["request"]: row["start_ms"] + row["duration_ms"]
                for row in self.rows("events", trace, "--kind", "request")}
        for query in self.rows("events", trace, "--kind", "query"):
            self.assertLessEqual(query["start_ms"] + (query["duration_ms"] or 0), ends[query["request"]] + 0.001)
