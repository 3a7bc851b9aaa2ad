"""`events` and `counters`, against TraceEvent's answers and the workloads' own tallies."""

import json
from collections import Counter

from harness import EXAMPLE, FIXTURES, CliTest, fixture
from library_checks import LibraryTest

LIBRARY = fixture("library")
ANSWERS = json.loads((FIXTURES / "example.expected.json").read_text())
TALLIES = json.loads((FIXTURES / "library.tallies.json").read_text())
TITLE = "Die Bücherdiebin 📚 <1 & 2>"
IMPORTS = [number for number, request in enumerate(TALLIES["requests"], 1) if request["path"] == "/import"]


class Spans(CliTest):
    def spans(self, kind, *options):
        return self.rows("events", EXAMPLE, "--kind", kind, *options)

    def test_gc(self):
        pauses = self.spans("gc")
        self.assertAlmostEqual(sum(row["duration_ms"] for row in pauses), ANSWERS["gc"]["pause_total_ms"], delta=0.01)
        generations = {row["fields"]["number"]: row["fields"]["generation"] for row in pauses}
        self.assertEqual([list(generations.values()).count(n) for n in range(3)], ANSWERS["gc"]["by_generation"])

    def test_locks_have_a_waiter_and_another_thread_as_owner(self):
        waits = self.spans("lock")
        self.assertEqual(len(waits), ANSWERS["contention"]["count"])
        longest = max(waits, key=lambda row: row["duration_ms"])
        self.assertEqual(longest["method"], "Shop.Orders.StockLedger.Reserve")
        self.assertIn(longest["fields"]["owner_thread"], {row["thread"] for row in waits} - {longest["thread"]})

    def test_outbound_calls_belong_to_their_requests(self):
        calls = [row for row in self.spans("io") if row["track"] == "http"]
        self.assertEqual(list(Counter(row["request"] for row in calls).values()), [5] * 20)
        self.assertEqual({(row["fields"]["route"], row["fields"]["status"]) for row in calls}, {("/price/{id}", 200)})

    def test_exceptions(self):
        rows = self.spans("exception")
        self.assertEqual(Counter(row["name"] for row in rows), ANSWERS["exceptions"]["by_type"])
        self.assertIn("Coupon C3 has expired (prüfen 🎟)", [row["fields"]["message"] for row in rows])

    def test_pool_adjustments(self):
        count = sum(n for name, n in ANSWERS["events_by_name"].items() if name.endswith("AdjustmentAdjustment"))
        self.assertEqual(len([row["fields"]["reason"] for row in self.spans("pool")]), count)

    def test_jit(self):
        self.assertIn("Shop.Catalog.Ranking.Best", [row["fields"]["method"] for row in self.spans("jit")])

    def test_order(self):
        rows = self.spans("request")
        self.assertEqual([row["request"] for row in rows], list(range(1, 301)))
        self.assertEqual([row["duration_ms"] for row in self.spans("request", "--sort", "duration")],
                         sorted((row["duration_ms"] for row in rows), reverse=True))

    def test_group_has_the_figures_of_its_members(self):
        durations = sorted(row["duration_ms"] for row in self.spans("request"))
        (group,) = self.json("events", EXAMPLE, "--kind", "request", "--group-by", "name")["groups"]
        self.assertEqual((group["name"], group["count"]), ("GET /mixed/{id}", 300))
        self.assertAlmostEqual(group["sum_ms"], sum(durations), delta=0.01)
        self.assertEqual([group[key] for key in ("p50_ms", "p95_ms", "p99_ms", "max_ms")],
                         [durations[rank - 1] for rank in (150, 285, 297, 300)])
        self.assertEqual(self.json("info", EXAMPLE)["requests"]["p95_ms"], group["p95_ms"])

    def test_group_by_stack(self):
        groups = self.json("events", EXAMPLE, "--kind", "exception", "--group-by", "stack")["groups"]
        self.assertEqual(sum(group["count"] for group in groups if group["method"].endswith(".IsValid")), 750)

    def test_adjacent_ranges_share_out_the_spans(self):
        longest = self.spans("request", "--sort", "duration")[0]
        middle = round(longest["start_ms"] + longest["duration_ms"] / 2, 3)
        after = self.spans("request", "--from", middle)
        self.assertEqual(self.spans("request", "--to", middle) + after, self.spans("request"))
        self.assertNotIn(longest, after)
        self.assertIn(longest, self.spans("request", "--from", middle, "--overlapping"))

    def test_thread(self):
        rows = self.spans("exception")
        thread = rows[0]["thread"]
        self.assertEqual(self.spans("exception", "--thread", thread), [row for row in rows if row["thread"] == thread])

    def test_search(self):
        self.assertEqual(len(self.spans("exception", "--search", "prüfen")), 60)

    def test_request_is_not_blamed_on_the_code_that_wrote_its_event(self):
        for row in self.spans("request"):
            self.assertNotIn("System.Diagnostics.Tracing", row["method"] or "")


class RawEvents(CliTest):
    def test_every_event_is_listed(self):
        rows = self.rows("events", fixture("truncated"), "--kind", "all")
        answers = json.loads((FIXTURES / "truncated.expected.json").read_text())
        self.assertEqual(Counter(row["name"] for row in rows), answers["events_by_name"])
        times = [row["start_ms"] for row in rows]
        self.assertTrue(times == sorted(times))

    def test_name_is_a_glob(self):
        rows = self.rows("events", EXAMPLE, "--name", "*/RequestSt???")
        self.assertEqual(Counter(row["name"] for row in rows),
                         {"Microsoft.AspNetCore.Hosting/RequestStart": 300, "System.Net.Http/RequestStart": 100})

    def test_payload_of_the_applications_own_event(self):
        rows = self.rows("events", LIBRARY, "--name", "Library-Imports/ImportStart")
        self.assertEqual([(row["fields"]["title"], row["fields"]["copies"]) for row in rows],
                         [(TITLE, 3)] * len(IMPORTS))

    def test_search_in_payloads_of_runtime_events(self):
        rows = self.rows("events", EXAMPLE, "--name", "*/ExceptionStart", "--search", "C3 has expired")
        self.assertEqual([row["fields"]["ExceptionMessage"] for row in rows], ["Coupon C3 has expired (prüfen 🎟)"] * 2)


class Library(LibraryTest):
    def test_commands(self):
        self.check_commands(LIBRARY, TALLIES)

    def test_failed_commands(self):
        self.check_failed_commands(LIBRARY, TALLIES)

    def test_statuses(self):
        self.check_statuses(LIBRARY, TALLIES)

    def test_request_opens_with_its_commands(self):
        for number, path, count in (1, "/books/slow", 9), (2, "/books/fast", 1):
            request, *inside = self.rows("events", LIBRARY, "--request", number)
            queries = [row for row in inside if row["kind"] == "query"]
            self.assertEqual((request["name"], len(queries)), (f"GET {path}", count))
            self.assertLess(request["start_ms"], queries[0]["start_ms"])
            self.assertLess(sum(row["duration_ms"] for row in queries), request["duration_ms"])

    def test_command_names_the_method_that_sent_it(self):
        self.assertIn("CountBooksOneByOneAsync", self.rows("events", LIBRARY, "--kind", "query")[0]["method"])

    def test_activities(self):
        rows = self.rows("events", LIBRARY, "--kind", "activity")
        self.assertEqual([(row["name"], row["request"]) for row in rows],
                         [(name, number) for number in IMPORTS
                          for name in ("Library-Imports/Import", "Library.Catalogue/Classify")])
        outer, inner = rows[:2]
        self.assertEqual(outer["fields"]["title"], TITLE)
        self.assertIn("fiction", str(inner["fields"]))
        self.assertTrue(15 < inner["duration_ms"] < outer["duration_ms"])

    def test_blocked_main_thread(self):
        for kind, method in ("lock", "WaitForLedger"), ("wait", "WaitForDelivery"):
            with self.subTest(kind):
                longest = self.rows("events", LIBRARY, "--kind", kind, "--thread", "Main", "--sort", "duration")[0]
                self.assertEqual(longest["method"], f"Library.Stocktaking.{method}")
                self.assertAlmostEqual(longest["duration_ms"], TALLIES[f"{kind}_ms"], delta=10)

    def test_lock_wait_is_not_another_wait_too(self):
        waits = self.rows("events", LIBRARY, "--kind", "wait")
        self.assertLess(max(row["duration_ms"] for row in waits), TALLIES["lock_ms"] - 50)


class Counters(CliTest):
    def series(self, trace, *options):
        return {series["name"]: series for series in self.json("counters", trace, *options)["series"]}

    def test_meter(self):
        series = self.series(LIBRARY, "--name", "library.*")
        self.assertEqual(series.keys(), {"library.books.imported", "library.shelves.free"})
        self.assertEqual({value for _, value in series["library.shelves.free"]["points"]}, {42.5})
        self.assertEqual({value % 3 for _, value in series["library.books.imported"]["points"]}, {0})

    def test_event_counter_agrees_with_the_requests(self):
        points = self.series(EXAMPLE)["total-requests"]["points"]
        starts = [row["start_ms"] for row in self.rows("events", EXAMPLE, "--kind", "request")]
        (first_time, first), (last_time, last) = points[0], points[-1]
        # The counter is read a moment before it is reported, and six requests come at once.
        self.assertAlmostEqual(last - first, sum(first_time <= start < last_time for start in starts), delta=6)
        self.assertGreater(last - first, 100)

    def test_heap_sizes_have_a_point_for_each_gc(self):
        series = self.series(EXAMPLE, "--name", "heap-*")
        self.assertEqual({name: (one["unit"], len(one["points"])) for name, one in series.items()},
                         {f"heap-{part}": ("bytes", ANSWERS["gc"]["count"])
                          for part in ("gen-0", "gen-1", "gen-2", "loh", "poh")})

    def test_range(self):
        points = self.series(EXAMPLE)["cpu-usage"]["points"]
        self.assertEqual(self.series(EXAMPLE, "--from", "1.5s", "--to", "3.5s")["cpu-usage"]["points"], points[1:3])
