"""`top` and `tree`: the figures add up, and agree with each other."""

import random
from collections import Counter
from itertools import pairwise

from harness import EXAMPLE, CliTest, fixture

CUT = "[stack cut at 100 frames]"
EDIT_DISTANCE = "Shop.Catalog.Fuzzy.EditDistance"
POPULARITY = "Shop.Catalog.Category.Popularity"
TRACE_OF_METRIC = {"active": EXAMPLE, "wall": EXAMPLE, "alloc": EXAMPLE, "lock": EXAMPLE, "exceptions": EXAMPLE,
                   "wait": fixture("library")}


def walk(nodes):
    for node in nodes:
        yield node
        yield from walk(node["children"])


def sum_by_name(rows, key):
    sums = Counter()
    for row in rows:
        sums[row["name"]] += row[key]
    return +sums


class ProfileTest(CliTest):
    def top(self, trace, *options):
        return self.json("top", trace, "--limit", "0", *options)

    def tree(self, trace, *options):
        return self.json("tree", trace, "--limit", "0", "--min-percent", "0", *options)["roots"]

    def assert_close(self, first, second):
        self.assertAlmostEqual(first, second, delta=0.01)

    def assert_same_sums(self, first, second):
        self.assertEqual(first.keys(), second.keys())
        for name in first:
            self.assertAlmostEqual(first[name], second[name], delta=0.01, msg=name)


class Top(ProfileTest):
    def test_example_is_led_by_its_hot_method(self):
        top = self.top(EXAMPLE, "--mine")
        first, second = top["rows"][:2]
        self.assertEqual((top["metric"], top["unit"], first["name"]), ("active", "ms", EDIT_DISTANCE))
        self.assertGreater(first["self"], 1.5 * second["self"])

    def test_each_metric_finds_its_planted_method(self):
        for trace in EXAMPLE, fixture("net8-mixed"):
            for metric, unit, method in (("lock", "ms", "StockLedger.Reserve"),
                                         ("alloc", "bytes", "InvoiceRenderer.JoinLines"),
                                         ("exceptions", "count", "CouponValidator.IsValid")):
                with self.subTest(trace=trace.name, metric=metric):
                    top = self.top(trace, "--mine", "--metric", metric)
                    self.assertEqual((top["unit"], top["rows"][0]["name"]), (unit, f"Shop.Orders.{method}"))

    def test_mine_keeps_the_total(self):
        for metric, trace in TRACE_OF_METRIC.items():
            with self.subTest(metric):
                mine = self.top(trace, "--mine", "--metric", metric)
                self.assertEqual(mine["total"], self.top(trace, "--metric", metric)["total"])
                self.assert_close(sum(row["self"] for row in mine["rows"]) + mine["unowned"], mine["total"])
                self.assertEqual({row["module"] for row in mine["rows"]}, {"shop" if trace == EXAMPLE else "library"})

    def test_every_grouping_shares_out_the_same_total(self):
        for by, name in (("method", EDIT_DISTANCE), ("type", "Shop.Catalog.Fuzzy"), ("namespace", "Shop.Catalog"),
                         ("module", "shop"), ("signature", f"{POPULARITY}(int32)")):
            with self.subTest(by):
                top = self.top(EXAMPLE, "--by", by)
                self.assertIn(name, [row["name"] for row in top["rows"]])
                self.assert_close(sum(row["self"] for row in top["rows"]), top["total"])
                self.assertLessEqual(max(row["total"] for row in top["rows"]), top["total"])

    def test_object_type_leads_to_the_method_that_allocates_it(self):
        arrays = next(row for row in self.top(EXAMPLE, "--by", "object-type")["rows"] if row["name"] == "System.Byte[]")
        top = self.top(EXAMPLE, "--metric", "alloc", "--object-type", "System.Byte[]", "--mine")
        self.assertEqual((top["total"], top["rows"][0]["name"]), (arrays["self"], "Shop.Orders.InvoiceRenderer.Encode"))
        self.assertGreater(arrays["large_objects"], 0.9 * arrays["self"])

    def test_exceptions_by_type(self):
        rows = self.top(EXAMPLE, "--metric", "exceptions", "--by", "object-type")["rows"]
        # 30 requests reach CouponValidator.
        self.assertEqual([(row["label"], row["self"]) for row in rows],
                         [("FormatException", 600), ("KeyNotFoundException", 150), ("CouponExpiredException", 60)])

    def test_sort(self):
        for key in "self", "total":
            figures = [row[key] for row in self.top(EXAMPLE, "--sort", key)["rows"]]
            self.assertEqual(figures, sorted(figures, reverse=True))

    def test_recursion_counts_once(self):
        row = next(row for row in self.top(fixture("deep-stacks"), "--mine")["rows"] if row["name"] == POPULARITY)
        self.assertEqual(row["total"], row["self"])

    def test_methods_that_share_an_address_keep_their_names(self):
        rows = self.top(fixture("dynamic-code"))["rows"]
        self.assertEqual({row["name"] for row in rows[:4]}, {f"dynamicClass.Rule{n}" for n in range(4)})

    def test_safe_points_fold_into_their_caller(self):
        def has_poll(*options):
            return any("PollGC" in row["name"] for row in self.top(EXAMPLE, *options)["rows"])
        self.assertEqual((has_poll(), has_poll("--raw")), (False, True))


class Tree(ProfileTest):
    def test_agrees_with_top(self):
        for options in [], ["--mine"], ["--raw", "--metric", "wall"], ["--metric", "alloc"], ["--metric", "lock"]:
            with self.subTest(options):
                expected = sum_by_name(self.top(EXAMPLE, *options)["rows"], "self")
                self.assert_same_sums(sum_by_name(walk(self.tree(EXAMPLE, *options)), "self"), expected)
                self.assert_same_sums(sum_by_name(self.tree(EXAMPLE, "--inverted", *options), "total"), expected)

    def test_node_is_its_own_cost_and_that_of_its_children(self):
        nodes = list(walk(self.tree(EXAMPLE)))
        self.assertGreater(len(nodes), 100)
        for node in nodes:
            self.assert_close(node["self"] + sum(child["total"] for child in node["children"]), node["total"])

    def test_inverted_has_callers_beneath(self):
        root = self.tree(EXAMPLE, "--inverted", "--mine")[0]
        self.assertEqual(root["name"], EDIT_DISTANCE)
        self.assertIn("Shop.Catalog.Ranking.Best", [node["name"] for node in walk(root["children"])])

    def test_min_percent_drops_just_the_small_branches(self):
        pruned = self.json("tree", EXAMPLE, "--limit", "0", "--min-percent", "5")
        self.assertEqual([node["name"] for node in walk(pruned["roots"])],
                         [node["name"] for node in walk(self.tree(EXAMPLE)) if node["total"] >= pruned["total"] / 20])

    def test_cut_stacks_are_under_a_marked_root_unless_raw(self):
        roots = {root["name"]: root for root in self.tree(fixture("deep-stacks"))}
        self.assertEqual(roots[CUT]["children"][0]["name"], POPULARITY)
        self.assertNotIn(POPULARITY, roots)
        raw = self.tree(fixture("deep-stacks"), "--raw")
        self.assertIn(POPULARITY, [root["name"] for root in raw])
        self.assertNotIn(CUT, [node["name"] for node in walk(raw)])


class Selection(ProfileTest):
    def test_adjacent_ranges_add_up(self):
        for metric, trace in TRACE_OF_METRIC.items():
            with self.subTest(metric):
                chance = random.Random(metric)
                edges = 0, *sorted(round(chance.uniform(200, 2000), 3) for _ in range(3)), "1m"
                parts = [self.top(trace, "--metric", metric, "--from", start, "--to", end)
                         for start, end in pairwise(edges)]
                whole = self.top(trace, "--metric", metric)
                self.assertLess(max(part["total"] for part in parts), whole["total"])
                self.assert_close(sum(part["total"] for part in parts), whole["total"])
                self.assert_same_sums(sum_by_name((row for part in parts for row in part["rows"]), "total"),
                                      sum_by_name(whole["rows"], "total"))

    def test_range_has_its_start_and_not_its_end(self):
        instant = self.rows("events", EXAMPLE, "--kind", "exception")[0]["start_ms"]
        self.assertEqual(self.top(EXAMPLE, "--metric", "exceptions", "--to", instant)["total"], 0)
        self.assertEqual(self.top(EXAMPLE, "--metric", "exceptions", "--from", instant)["total"], 810)

    def test_units_of_time(self):
        totals = {self.top(EXAMPLE, "--to", time)["total"] for time in ("1500", "1500ms", "1.5s", "0.025m")}
        self.assertEqual(len(totals), 1)
        self.assertLess(totals.pop(), self.top(EXAMPLE)["total"])

    def test_threads_add_up(self):
        threads = self.json("info", EXAMPLE)["threads"]
        self.assert_close(sum(thread["active_ms"] for thread in threads), self.top(EXAMPLE)["total"])
        workers = [thread for thread in threads if thread["name"] == "Pool worker"]
        self.assert_close(self.top(EXAMPLE, "--thread", "worker")["total"], sum(one["active_ms"] for one in workers))
        self.assert_close(self.top(EXAMPLE, "--thread", workers[0]["id"], "--thread", workers[1]["id"])["total"],
                          workers[0]["active_ms"] + workers[1]["active_ms"])

    def test_weights_follow_timestamps(self):
        for trace in EXAMPLE, fixture("net8-mixed"), fixture("deep-stacks"):
            with self.subTest(trace.name):
                main = self.top(trace, "--metric", "wall", "--thread", "Main")
                length = self.json("info", trace)["timeline_ms"]
                self.assertAlmostEqual(main["total"], length, delta=length / 100)
                # At the header's nominal period of 1 ms, the samples would fall well short.
                self.assertLess(main["samples"], 0.95 * length)

    def test_blocked_thread_is_not_active(self):
        wall, active = (self.top(EXAMPLE, "--thread", "Main", "--metric", metric) for metric in ("wall", "active"))
        self.assertLess(active["total"], wall["total"] / 100)

    def test_lock_wait_is_not_active_where_only_the_event_tells(self):
        def reserve(metric):
            rows = self.top(fixture("net8-mixed"), "--mine", "--metric", metric)["rows"]
            return sum_by_name(rows, "self")["Shop.Orders.StockLedger.Reserve"]
        self.assertLess(reserve("active"), reserve("lock") / 5)
