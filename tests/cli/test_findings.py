"""What `findings` says of real traces with planted problems."""

import unittest

from harness import FIXTURES, ROOT, CliTest, fixture

CORPUS = ROOT.parent / "shared" / "corpus" / "dotnet"
GC = "allocation gc-pause"
PLANTED = {
    "cpu-before": ("cpu", "hot-method", "Fuzzy.EditDistance"),
    "lock-convoy": ("lock", "lock", "StockLedger.Reserve"),
    "starvation": ("starvation", "starvation", "ShippingQuotes.GetQuote"),
    "file-io": ("io", "blocking-io", "AuditLog.Append"),
    "exceptions": ("exceptions", "exceptions", "CouponValidator"),
    "nplus1-http": ("io", "n-plus-one", "TotalAsync"),
    "net8-nplus1-http": ("io", "n-plus-one", "TotalAsync"),
    "nplus1-database": ("io", "n-plus-one", "LoadAsync"),
    "alloc-churn": ("gc", GC, "InvoiceRenderer"),
    "alloc-sampled": ("gc", GC, "InvoiceRenderer"),
    "net8-alloc-churn": ("gc", GC, "InvoiceRenderer"),
    "background-gc": ("gc", GC, "ThumbnailCache.Replace"),
}


def alarms(diagnosis):
    return [finding for finding in diagnosis["findings"] if finding["severity"] != "info"]


class Findings(CliTest):
    def test_hot_method_and_its_fix(self):
        first = self.json("findings", fixture("cpu-before"))["findings"][0]
        self.assertEqual((first["kind"], first["method"]), ("hot-method", "Shop.Catalog.Fuzzy.EditDistance"))
        self.assertLess(first["from_ms"], first["to_ms"])
        fixed = self.json("findings", fixture("cpu-after"))
        self.assertEqual((fixed["verdict"], alarms(fixed)), ("healthy", []))

    def test_several_problems_come_worst_first(self):
        findings = self.json("findings", fixture("net8-mixed"))["findings"]
        ranks = [["critical", "warning", "info"].index(finding["severity"]) for finding in findings]
        self.assertEqual(ranks, sorted(ranks))
        self.assertLessEqual(len(findings), 5)
        self.assertLessEqual({"n-plus-one", "exceptions"}, {finding["kind"] for finding in findings})

    def test_handler_that_was_inlined_into_generated_code_is_still_found(self):
        diagnosis = self.json("findings", fixture("inlined-handler"))
        self.assertEqual(diagnosis["verdict"], "starvation")
        self.assertRegex(diagnosis["findings"][0]["summary"], "lambda_method.* blocks pool threads.*inlined")

    def test_they_follow_the_selection(self):
        without = self.json("findings", fixture("cpu-before"), "--filter=-EditDistance")
        self.assertNotIn("EditDistance", str(without["findings"]))

    def test_parts_of_the_time_add_up(self):
        time = self.json("findings", fixture("net8-mixed"))["time"]
        parts = [value for key, value in time.items() if key not in ("unit", "total")]
        self.assertAlmostEqual(sum(part or 0 for part in parts), time["total"], places=3)

    def test_flawed_captures_say_so(self):
        for name in "dropped", "truncated":
            self.assertIn("capture", [finding["kind"] for finding in self.json("findings", fixture(name))["findings"]])

    def test_known_cost_beneath_a_method_is_named(self):
        first = self.json("findings", FIXTURES / "interchange" / "shop-after.speedscope.json.zst")["findings"][0]
        self.assertRegex(first["summary"], "Validator.Check.*[Rr]eg")

    def test_growth_across_snapshots_has_its_path(self):
        first, third = (FIXTURES / "heap" / f"{name}.gcdump.zst" for name in ("first", "third"))
        for arguments in [third, "--earlier", first], [FIXTURES / "heap" / "walks.nettrace.zst"]:
            finding = self.json("findings", *arguments)["findings"][0]
            self.assertEqual(finding["kind"], "heap-growth")
            self.assertRegex(finding["summary"], "more PhotoViewModel.*static SettingsChanged")
        self.assertEqual(self.json("findings", first, "--earlier", third)["findings"], [])


@unittest.skipUnless(CORPUS.is_dir(), "there is no corpus")
class Corpus(CliTest):
    def test_planted_problems(self):
        for name, (verdict, kinds, method) in PLANTED.items():
            with self.subTest(name):
                diagnosis = self.json("findings", CORPUS / f"{name}.nettrace.zst")
                self.assertEqual(diagnosis["verdict"], verdict)
                self.assertIn(diagnosis["findings"][0]["kind"], kinds.split())
                self.assertIn(method, diagnosis["findings"][0]["method"])

    def test_silence(self):
        for name in "healthy", "idle":
            diagnosis = self.json("findings", CORPUS / f"{name}.nettrace.zst")
            self.assertEqual((diagnosis["verdict"], alarms(diagnosis)), ("healthy", []))
