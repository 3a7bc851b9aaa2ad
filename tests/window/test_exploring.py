import re
import subprocess

from harness import EXAMPLE, FIXTURES, WindowTest, xdotool

RANGE = r"([\d.]+) s – ([\d.]+) s \(.*\)"
PART = r"[\d.]+ m?s of [\d.]+ m?s, [\d.]+%"
ACTIVITY_Y = 40


class Exploring(WindowTest):
    def open(self, page, trace=EXAMPLE):
        self.launch(trace)
        self.see(".* leads your code with .*")
        self.press(f"alt+{page}")

    def clipboard(self):
        return subprocess.run(["xclip", "-o", "-selection", "clipboard"], capture_output=True, text=True).stdout

    def choose(self, chooser, steps):
        self.click(self.see(chooser))
        self.press(*["Down"] * steps, "Return")


class FlameGraph(Exploring):
    def test_keyboard_follows_the_hot_path_and_details_follow(self):
        self.open(2)
        flame = self.see("Flame graph")
        self.press("asterisk")
        self.hear(flame, r"^Fuzzy\.EditDistance\n")
        self.see(r"Ranking\.Best .*", within=self.see("Called By", role="list"))
        self.see(r"Pool worker \d+ .*", within=self.see("Threads", role="list"))
        self.press("Up")
        self.hear(flame, r"^Ranking\.Best\n")
        self.press("ctrl+c")
        self.wait_for(lambda: self.clipboard() == "Shop.Catalog.Ranking.Best", "the raw name on the clipboard")

    def test_zoom_is_part_of_the_history(self):
        self.open(2)
        self.hear(self.see("Flame graph"), "All threads")
        self.press("asterisk", "Up")
        narrow = self.count_pixels("#ffa348")
        self.press("Return")
        self.wait_for(lambda: self.count_pixels("#ffa348") != narrow, "the zoomed graph")
        self.press("alt+Left")
        self.wait_for(lambda: abs(self.count_pixels("#ffa348") - narrow) < 100, "the whole graph again")

    def test_search_gives_the_share_and_steps_to_a_match(self):
        top = self.cli("top", EXAMPLE, "--limit", 0)
        row = next(row for row in top["rows"] if row["label"] == "Category.Popularity")
        self.open(2)
        self.press("ctrl+f")
        self.type("popularity")
        self.see(rf"Matches .*, {row['total'] / top['total']:.1%} of the selection")
        self.press("Return")
        self.hear(self.see("Flame graph"), r"^Category\.Popularity\n")

    def test_inverted_graph_begins_at_the_leaves(self):
        first = self.cli("top", EXAMPLE)["rows"][0]
        self.open(2)
        self.press("i", "Down")
        self.hear(self.see("Flame graph"), "^" + re.escape(first["label"]) + "\n")


class Calls(Exploring):
    def labels(self):
        cells = (node.get_name() for node in self.nodes(self.see("Calls", role="tree table"))
                 if node.role == "label")
        return [name.split(" ")[0] for name in cells if re.match(r"[A-Za-z\[].*[.\]]", name)]

    def test_opens_along_the_hot_path(self):
        self.open(3)
        self.see(r"Fuzzy\.EditDistance Shop\.Catalog", within=self.see("Calls", role="tree table"))

    def test_details_follow_a_row_chosen_by_key(self):
        self.open(3)
        self.see(r"Fuzzy\.EditDistance Shop\.Catalog", within=self.see("Calls", role="tree table"))
        self.press("Up")
        self.see(r"Fuzzy\.EditDistance .*", within=self.see("Callees", role="list"))
        self.press("Down")
        self.see(r"Ranking\.Best .*", within=self.see("Called By", role="list"))

    def test_flat_list_sorts_by_either_column(self):
        by_self = self.cli("top", EXAMPLE)["rows"][0]["label"]
        by_total = self.cli("top", EXAMPLE, "--sort", "total")["rows"][0]["label"]
        self.open(3)
        self.click(self.see(".*Methods", role="push button"))
        self.wait_for(lambda: self.labels()[0] == by_self, by_self)
        self.click(self.see("Inclusive", within=self.see("Calls", role="tree table")))
        self.wait_for(lambda: self.labels()[0] == by_total, by_total)

    def test_type_leads_to_the_calls_that_allocate_it(self):
        self.open(1)
        self.see("Allocated bytes .*", role="push button").activate()
        self.see("closure|.* closure")
        self.click(self.see("string", within=self.see("Calls", role="tree table")), times=2)
        self.see("string", role="push button")
        self.press("m", "alt+1")
        self.see(r"InvoiceRenderer\.JoinLines leads your code with .*")

    def test_track_without_events_says_so(self):
        self.open(3, FIXTURES / "library.nettrace.zst")
        self.click(self.see("Tracks", role="push button"))
        self.see(r"GC pauses: no events\.")


class WalkThroughs(Exploring):
    def test_what_ran_during_the_spike(self):
        self.open(2)
        timeline, flame = self.see("Timeline"), self.see("Flame graph")
        whole = self.hear(flame, "All threads, .*")[0]

        self.point_at(timeline, 0.3, ACTIVITY_Y)
        xdotool("mousedown", 1)
        self.point_at(timeline, 0.5, ACTIVITY_Y)
        halfway = self.see(PART).get_name()
        self.point_at(timeline, 0.7, ACTIVITY_Y)
        self.miss(re.escape(halfway))
        xdotool("mouseup", 1)
        self.see(RANGE, role="push button")

        # The heaviest branch is at the left, so the widest own frame is the first one down that edge.
        for row in range(1, 14):
            self.click(flame, 10, 20 * row + 10)
            if "\nMine" in flame.get_description():
                break
        name, value, share = self.hear(flame, r"^(.*?)\nMine.*Inclusive: (.*?), (.*?) of").groups()

        self.press("alt+3")
        table = self.see("Calls", role="tree table")
        row = self.see(re.escape(name) + " Shop.*", within=table).get_parent().get_parent()
        self.assertIn(f"{value} {share}", self.names(row))

        self.press("alt+Left")
        self.miss(RANGE)
        self.press("alt+2", "Escape")
        self.hear(flame, re.escape(whole))

    def test_was_the_stall_a_lock(self):
        trace = FIXTURES / "library.nettrace.zst"
        longest = self.cli("events", trace, "--kind", "lock", "--sort", "duration")["rows"][0]
        self.open(4, trace)
        self.click(self.see("Lock wait", within=self.see("Events", role="tree table")), times=2)

        start, end = re.match(RANGE, self.see(RANGE, role="push button").get_name()).groups()
        self.assertAlmostEqual(float(start) * 1000, longest["start_ms"], delta=10)
        self.assertAlmostEqual(float(end) * 1000, longest["start_ms"] + longest["duration_ms"], delta=10)
        self.see(r"Stocktaking\.WaitForLedger.*", within=self.see("Stack", role="list"))

    def test_was_the_stall_a_collection_by_keyboard(self):
        longest = self.cli("events", EXAMPLE, "--kind", "gc", "--sort", "duration")["rows"][0]
        self.open(1)
        self.see("GC pauses .*", role="push button").activate()
        self.see(r"Gen \d .*", within=self.see("Events", role="tree table"))
        self.press("alt+4", "Return")

        start = re.match(RANGE, self.see(RANGE, role="push button").get_name())[1]
        self.assertAlmostEqual(float(start) * 1000, longest["start_ms"], delta=1)
        self.see("Generation")
        self.see(longest["fields"]["reason"])


class Timeline(Exploring):
    def test_keyboard_steps_through_a_track_and_makes_a_range(self):
        first = self.cli("events", EXAMPLE, "--kind", "gc")["rows"][0]
        self.open(0)
        self.press("Down", "period")
        self.hear(self.see("Timeline"), re.escape(first["name"]) + rf"\nStart: {first['start_ms'] / 1000:.3f} s")
        self.press("Return")
        self.see(RANGE, role="push button")

    def test_choosing_a_thread_narrows_every_view(self):
        self.open(1, FIXTURES / "library.nettrace.zst")
        self.click(self.see("Timeline"), 60, 74)
        chip = self.see(r"Main \d+", role="push button")
        self.see(r"Program\.(Main|Browse) leads your code with .*")
        self.see(PART)
        self.click(chip)
        self.miss(PART)


class Events(Exploring):
    def test_route_to_request_to_its_queries(self):
        self.open(1, FIXTURES / "library.nettrace.zst")
        self.see("Requests .*", role="push button").activate()
        table = self.see("Events", role="tree table")
        self.see("p95", within=table)
        self.click(self.see(r"GET /books/slow", within=table), times=2)
        self.see("Duration", within=table)
        self.click(self.see(r"GET /books/slow", within=table), times=2)
        waterfall = self.see("Request waterfall")
        self.hear(waterfall, "^GET ")
        self.wait_for(lambda: self.press("Down") or waterfall.get_description().startswith("SELECT"), "a query")

    def test_raw_events_are_searched_by_payload(self):
        count = self.cli("info", EXAMPLE)["exceptions"]["by_type"]["Shop.Orders.CouponExpiredException"]
        self.open(4)
        self.click(self.see("Kind of event"))
        self.press("End", "Return")
        self.see("The first 10000; .*")
        self.press("ctrl+f")
        self.type("has expired")
        self.see(f"{count} events")
