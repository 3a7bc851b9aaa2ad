"""Filters, comparisons and the gate, on two real runs: `cpu-before` has a slow method that `cpu-after` lacks."""

import codecs

from harness import FIXTURES, CliTest, fixture

SLOW, FIXED = fixture("cpu-before"), fixture("cpu-after")
CULPRIT = "Shop.Catalog.Fuzzy.EditDistance"
GATE_FAILED, USAGE, BAD_INPUT = 1, 2, 3


class Filters(CliTest):
    def total(self, *terms):
        return self.json("top", SLOW, *(f"--filter={term}" for term in terms))["total"]

    def test_keep_and_drop_add_up(self):
        for term in "ns:Shop.Catalog", "editdistance", r"/Popul\w+/", "module:SHOP", "kind:mine":
            with self.subTest(term):
                self.assertGreater(self.total(term), 0)
                self.assertAlmostEqual(self.total(term) + self.total(f"-{term}"), self.total(), places=3)

    def test_fold_charges_the_caller(self):
        folded = self.rows("top", SLOW, "--filter", "fold:EditDistance")
        self.assertEqual(folded[0]["name"], "Shop.Catalog.Ranking.Best")
        self.assertEqual(self.total("fold:EditDistance"), self.total())

    def test_from_makes_a_root(self):
        roots = self.json("tree", SLOW, "--filter", "from:Ranking.Best")["roots"]
        self.assertEqual([root["name"] for root in roots], ["Shop.Catalog.Ranking.Best"])

    def test_time_and_thread_terms_are_the_flags(self):
        self.assertEqual(self.json("top", SLOW, "--filter", "time:1s..2s thread:pool"),
                         self.json("top", SLOW, "--from", "1s", "--to", "2s", "--thread", "pool"))

    def test_event_terms(self):
        everything = self.rows("events", SLOW, "--kind", "request")
        slow = self.rows("events", SLOW, "--filter", "event:request dur:>35ms")
        self.assertTrue(0 < len(slow) < len(everything))
        self.assertEqual(slow, [row for row in everything if row["duration_ms"] > 35])

    def test_collapsed_recursion(self):
        roots = self.json("tree", SLOW, "--filter", "from:Popularity", "--mine", "--collapse-recursion")["roots"]
        self.assertEqual(roots[0]["children"], [])

    def test_bad_term_is_named(self):
        for term in "/(/", "kind:theirs", "time:soon", "dur:long", '"open', "thread:nobody":
            with self.subTest(term):
                result = self.run_cli("top", SLOW, "--filter", f"ns:Shop {term}", status=USAGE)
                self.assertIn(term.split(":")[-1], result.stderr)

    def test_empty_result_names_the_term(self):
        result = self.run_cli("top", SLOW, "--filter", "ns:Shop ns:Nowhere")
        self.assertIn("“ns:Nowhere”", result.stdout + result.stderr)


class Comparing(CliTest):
    def test_regression_leads_and_unchanged_work_is_noise(self):
        diff = self.json("diff", FIXED, SLOW, "--mine")
        rows = {row["name"]: row for row in diff["rows"]}
        self.assertEqual((diff["per"], diff["rows"][0]["name"]), ("request", CULPRIT))
        self.assertTrue(rows[CULPRIT]["significant"])
        self.assertFalse(rows["Shop.Catalog.Category.Popularity"]["significant"])

    def test_each_basis(self):
        cost = self.rows("top", SLOW, "--mine")[0]["self"]
        seconds = self.json("info", SLOW)["timeline_ms"] / 1000
        for basis, divisor in ("none", 1), ("request", 60), ("second", seconds), ("10:4", 4):
            with self.subTest(basis):
                row = self.rows("diff", FIXED, SLOW, "--mine", "--per", basis)[0]
                self.assertAlmostEqual(row["self"], cost / divisor, places=3)

    def test_gate(self):
        failure = self.run_cli("diff", FIXED, SLOW, "--mine", "--fail-above", "20%", status=GATE_FAILED)
        self.assertIn("EditDistance", failure.stderr)
        self.run_cli("diff", SLOW, FIXED, "--mine", "--fail-above", "20%")
        self.run_cli("diff", SLOW, SLOW, "--mine", "--fail-above", "0%")
        self.run_cli("diff", FIXED, SLOW, "--mine", "--fail-above", "400%")

    def test_scorecard(self):
        lines = {line["name"]: line for line in self.json("diff", FIXED, SLOW)["summary"]["scorecard"]}
        self.assertEqual([lines[name]["change"] for name in ("time", "p50", "throughput")], ["worse", "worse", "same"])
        self.assertEqual(lines["p95"]["current"], self.json("info", SLOW)["requests"]["p95_ms"])
        self.assertIsNone(lines["errors"]["current"])

    def test_runs_that_disagree_give_no_verdict(self):
        row = self.rows("diff", FIXED, SLOW, "--mine", "--run", FIXED, "--baseline", FIXED)[0]
        self.assertGreater(row["margin_self"], abs(row["delta_self"]))
        self.assertFalse(row["significant"])

    def test_range_of_the_same_trace(self):
        diff = self.json("diff", SLOW, SLOW, "--baseline-filter", "time:0s..2s", "--from", "2s", "--per", "none")
        self.assertAlmostEqual(diff["summary"]["base"] + diff["summary"]["current"], self.json("top", SLOW)["total"], 3)

    def test_allocation_by_type(self):
        rows = self.rows("diff", FIXED, fixture("net8-mixed"), "--by", "object-type", "--per", "none")
        top = self.rows("top", fixture("net8-mixed"), "--by", "object-type")[0]
        self.assertEqual(next(row["self"] for row in rows if row["name"] == top["name"]), top["self"])

    def test_metric_that_one_side_lacks_is_refused(self):
        other = FIXTURES / "interchange" / "shop-after.speedscope.json.zst"
        self.assertIn("cannot be compared", self.run_cli("diff", other, SLOW, "--metric", "alloc", status=USAGE).stderr)

    def test_markdown(self):
        self.assertRegex(self.run_cli("diff", FIXED, SLOW, "--mine", "--markdown").stdout, r"\| .*EditDistance.* \| ")


class Budgets(CliTest):
    def gate(self, content, status):
        return self.run_cli("diff", FIXED, SLOW, "--budget", self.write("budget.ini", content), status=status)

    def test_limits(self):
        for text, status in (("[namespace Shop.Catalog]\nmax=10ms", GATE_FAILED),
                             ("[namespace Shop.Catalog]\nmax=50ms", 0),
                             (f"[method {CULPRIT}]\nmax-regression=20%", GATE_FAILED),
                             ("[scorecard p95]\nmax=30ms", GATE_FAILED),
                             ("[scorecard throughput]\nmin=10", 0)):
            with self.subTest(text):
                self.gate(text.encode(), status)

    def test_file_as_windows_saves_it(self):
        text = '\r\n[Scorecard P95]\r\nMax = "30 ms"  # agreed\r\n'
        for content in codecs.BOM_UTF8 + text.encode(), text.encode("utf-16"):
            self.assertIn("p95", self.gate(content, GATE_FAILED).stderr)

    def test_mistake_is_no_pass(self):
        for text in "[scorecard p96]\nmax=1ms", "[scorecard p95]\nmaximum=1ms", "[scorecard p95]\nmax=soon", "":
            with self.subTest(text):
                self.assertIn("budget.ini", self.gate(text.encode(), (USAGE, BAD_INPUT)).stderr)
