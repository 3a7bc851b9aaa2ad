"""Each of the main tasks with no pointer. A control that has no key of its own is reached with Tab."""

import re
import struct

import accessible
from harness import EXAMPLE, FIXTURES, WindowTest

SLOW, FIXED = (FIXTURES / f"cpu-{name}.nettrace.zst" for name in ("before", "after"))
EARLIER, LATER = (FIXTURES / "heap" / f"{name}.gcdump.zst" for name in ("first", "third"))
CONTROLS = {"push button", "check box", "radio button", "combo box", "text", "entry", "spin button",
            "page tab", "menu item", "tree table", "link"}
RANGE = r"([\d.]+) s – ([\d.]+) s \(.*\)"


class Tasks(WindowTest):
    def open(self, path):
        self.launch()
        self.see("Find Where the Time Goes")
        self.press("ctrl+o")
        self.choose_file("Open Trace", path)

    def test_which_of_my_methods_is_slow(self):
        self.open(FIXTURES / "interchange" / "shop-after.speedscope.json.zst")
        self.see(r"Validator\.Check leads your code .*")
        self.press("alt+1")
        self.tab_to(r"Validator\.Check .*%")
        self.press("Return")
        self.see(r".*Regex.*", within=self.see("Callees", role="list"))

    def test_what_ran_during_the_spike(self):
        self.launch(EXAMPLE)
        self.see("Your Methods")
        self.press("alt+0", "w", "w", "Return")
        self.see(RANGE, role="push button")
        self.press("alt+2", "asterisk")
        name, value, share = self.hear(self.see("Flame graph"), r"^(.*?)\nMine.*Inclusive: (.*?), (.*?) of").groups()
        self.press("alt+3")
        row = self.see(re.escape(name) + " Shop.*", within=self.see("Calls", role="tree table"))
        self.assertIn(f"{value} {share}", self.names(row.get_parent().get_parent()))
        self.wait_for(lambda: self.press("alt+Left") or not any(re.fullmatch(RANGE, name) for name in self.names()),
                      "the full range")

    def test_my_namespace_without_linq(self):
        self.launch(SLOW)
        self.see("Your Methods")
        self.press("ctrl+l")
        self.enter("ns:Shop fold:System.Linq")
        total = self.see(r"[\d.]+ s of [\d.]+ s, .*").name
        self.tab_to("Switch Off fold:System.Linq")
        self.press("space")
        self.see("Switch On fold:System.Linq")
        self.see(re.escape(total))

    def test_did_my_change_make_it_slower(self):
        self.launch(SLOW)
        self.see("Your Methods")
        self.press("ctrl+b")
        self.choose_file("Choose Baseline", FIXED)
        self.see("Regressions", role="list")
        self.press("alt+2", "alt+1")
        self.assertRegex(accessible.find_focused(self.nodes()).name, r"Fuzzy\.EditDistance.* → .*")

    def test_was_the_stall_a_lock(self):
        self.launch(FIXTURES / "library.nettrace.zst")
        self.see("Your Methods")
        self.press("alt+4")
        self.see("Lock wait", within=self.see("Events", role="tree table"))
        self.press("Return")
        self.see(RANGE, role="push button")
        self.see(r"Stocktaking\.WaitForLedger.*", within=self.see("Stack", role="list"))

    def test_why_does_memory_grow(self):
        self.open(LATER)
        self.see("100 PhotoViewModel .*")
        self.press("ctrl+b")
        self.choose_file("Choose Baseline", EARLIER)
        self.see("80 more PhotoViewModel .* static SettingsChanged through an event handler.")
        self.press("alt+5", "ctrl+f")
        self.type("CachedQuote")
        self.see("8000 more CachedQuote .* static QuotesByKey.*")
        self.tab_to("Retention graph")
        self.press("Up")
        self.hear(self.see("Retention graph"), "Quote")

    def test_evidence_for_a_review(self):
        self.launch(SLOW)
        self.see("Your Methods")
        self.press("alt+2", "asterisk")
        self.hear(self.see("Flame graph"), r"^Fuzzy\.EditDistance")
        self.press("n")
        self.enter("Quadratic")
        self.see("Quadratic", role="list item")
        self.press("ctrl+shift+c")
        self.assertEqual(struct.unpack_from(">I", self.paste("image/png"), 16), (1800,))


class Names(WindowTest):
    def check_names(self, place):
        """GTK names a control that has no label after its class. The parts of a tab or a drop-down are its own."""
        parents = [node for node in self.nodes() if node.role != "combo box" and node.name != "AdwTab"]
        controls = [child for node in parents for child in node.children if child.role in CONTROLS]
        self.assertTrue(controls)
        nameless = [(node.role, node.name, node.get_parent().get_name()) for node in controls
                    if re.fullmatch(r"((Gtk|Adw|Ember)\w+)?", node.name) and (node.get_box() or [0] * 4)[2] > 0]
        with self.subTest(place):
            self.assertEqual(nameless, [])

    def test_every_control_has_a_name(self):
        self.launch(FIXTURES / "heap" / "walks.nettrace.zst", SLOW, "--baseline", FIXED)
        self.see("Regressions", role="list")
        for keys in ("alt+1 alt+2 asterisk ctrl+f Escape alt+3 alt+4 alt+6 ctrl+w alt+5 ctrl+e Escape ctrl+w "
                     "ctrl+r Escape ctrl+comma").split():
            self.press(keys, "Shift_L", "Shift_L", "Shift_L")
            self.check_names(keys)
