"""Compares our figures with those that Microsoft's TraceEvent library gives for the same traces."""

import json
import unittest

from harness import EXAMPLE, FIXTURES, ROOT, CliTest

CORPUS = ROOT.parent / "shared" / "corpus" / "dotnet"


def leaders(rows, key):
    counted = [{"name": row["name"], "samples": row[key]} for row in rows if row[key]]
    return sorted(counted, key=lambda row: (-row["samples"], row["name"].encode()))[:15]


class Answers(CliTest):
    def check(self, trace, answers):
        expected = json.loads(answers.read_text())
        info = self.json("info", trace)
        for key in "events", "events_by_name", "lost_events", "samples":
            self.assertEqual(info[key], expected[key], key)
        self.assertAlmostEqual(info["duration_ms"], expected["duration_ms"], delta=0.01)

        # The answers have zeros for what was not recorded, and we have null.
        for group in "gc", "alloc", "contention", "exceptions", "requests", "http_out":
            for key, value in expected[group].items():
                ours = info[group][key]
                if ours is None:
                    self.assertIn(value, (0, [0, 0, 0]), f"{group}.{key}")
                elif key.endswith("_ms"):
                    self.assertAlmostEqual(ours, value, delta=0.01, msg=f"{group}.{key}")
                else:
                    self.assertEqual(ours, value, f"{group}.{key}")

        rows = self.rows("top", trace, "--metric", "wall", "--raw")
        self.assertEqual(leaders(rows, "self_samples"), expected["top_self"])
        self.assertEqual(leaders(rows, "total_samples"), expected["top_total"])


def add_case(prefix, answers, trace):
    name = answers.name.removesuffix(".expected.json").replace("-", "_")
    setattr(Answers, f"test_{prefix}_{name}", lambda self: self.check(trace, answers))


for label, folder in ("fixture", FIXTURES), ("corpus", CORPUS):
    for path in sorted(folder.glob("*.expected.json")):
        packed = path.with_name(path.name.replace(".expected.json", ".nettrace.zst"))
        add_case(label, path, EXAMPLE if path.name.startswith("example") else packed)


@unittest.skipUnless(CORPUS.is_dir(), "the corpus is not beside the project")
class PlantedProblems(CliTest):
    def own(self, trace, *options):
        rows = self.rows("top", CORPUS / f"{trace}.nettrace.zst", "--mine", *options)
        return [row["name"] for row in rows]

    def test_hot_method_leads_and_not_the_blocked_harness(self):
        self.assertEqual(self.own("cpu-before")[0], "Shop.Catalog.Fuzzy.EditDistance")

    def test_lock_convoy(self):
        self.assertEqual(self.own("lock-convoy", "--metric", "lock")[0], "Shop.Orders.StockLedger.Reserve")

    def test_allocation_churn(self):
        for trace in "alloc-churn", "alloc-sampled", "net8-alloc-churn":
            for name in self.own(trace, "--metric", "alloc")[:3]:
                self.assertIn("Shop.Orders.InvoiceRenderer", name)

    def test_sync_over_async(self):
        self.assertEqual(self.own("starvation", "--metric", "wait")[0], "Shop.Orders.ShippingQuotes.GetQuote")

    def test_command_reported_by_two_layers_counts_once(self):
        self.assertEqual(self.json("info", CORPUS / "nplus1-database.nettrace.zst")["queries"]["count"], 40 * 13)

    def test_calls_find_their_request_though_activity_ids_repeat(self):
        for trace in "nplus1-http", "net8-nplus1-http":
            calls = self.rows("events", CORPUS / f"{trace}.nettrace.zst", "--kind", "http")
            self.assertEqual(sorted(call["request"] for call in calls), sorted(list(range(1, 25)) * 25))
