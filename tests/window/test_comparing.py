"""Filters, comparisons and heaps."""

from harness import FIXTURES, WindowTest

SLOW, FIXED = (FIXTURES / f"cpu-{name}.nettrace.zst" for name in ("before", "after"))
EARLIER, LATER = (FIXTURES / "heap" / f"{name}.gcdump.zst" for name in ("first", "third"))


class Filtering(WindowTest):
    def setUp(self):
        super().setUp()
        self.launch(SLOW)
        self.see("Fuzzy.EditDistance leads your code .*")
        self.press("ctrl+l")

    def test_my_namespace_without_linq(self):
        part, whole = (self.cli("top", SLOW, *options)["total"] for options in (["--filter", "ns:Shop"], []))
        total = rf"{part / 1000:.2f} s of {whole / 1000:.2f} s, {part / whole:.1%}"
        self.enter("ns:Shop fold:System.Linq")
        self.see("Switch Off ns:Shop")
        self.see(total)
        self.see(rf"Active time: {part / 1000:.2f} s\..*")
        self.click(self.see("Switch Off fold:System.Linq"))
        self.see("Switch On fold:System.Linq")
        self.see(total)
        self.press("alt+Left", "alt+Left")
        self.miss("Switch Off .*")

    def test_bad_and_empty_terms_are_explained(self):
        self.enter("/(/")
        self.see(r".*“/\(/”.*")
        self.press("ctrl+a")
        self.enter("ns:Shop ns:Nowhere")
        self.press("alt+2")
        self.see(".*“ns:Nowhere” leaves nothing.*")

    def test_correction_of_my_code_is_remembered(self):
        self.press("Escape")
        self.click(self.see("Fuzzy.EditDistance.*", within=self.see("Your Methods", role="list"), role="list item"))
        self.press("alt+3", "Menu")
        self.activate("Mark as Not My Code")
        self.wait_for(lambda: "EditDistance" not in str(self.cli("top", SLOW, "--mine")["rows"]), "the correction")


class Comparing(WindowTest):
    def test_did_my_change_make_it_slower(self):
        self.launch(SLOW)
        self.see("Your Methods")
        self.press("ctrl+b")
        self.choose_file("Choose Baseline", FIXED)
        regressions = self.see("Regressions", role="list")
        self.see(r"0 ms → 26\.3 ms \(\+26\.3 ms, new\)", within=regressions)
        self.assertIn("EditDistance", self.names(regressions)[1])
        self.see("Costs are per request, of 60 in the baseline and 60 now.")
        self.miss("Improvements in My Code")
        self.press("alt+2")
        self.wait_for(lambda: self.count_pixels("#f0883e") > 20000, "the colour of much more")

    def test_why_does_memory_grow(self):
        self.launch(LATER)
        self.see(r"100 PhotoViewModel \(10.0.MB\) are held by static SettingsChanged .*")
        self.press("ctrl+b")
        self.choose_file("Choose Baseline", EARLIER)
        self.see(r"80 more PhotoViewModel \(8.0.MB\) are held by static SettingsChanged through an event handler.")
        self.click(self.see("CachedQuote.*"))
        self.see("8000 more CachedQuote .* static QuotesByKey.*")
        self.click(self.see("Dominators", role="page tab"))
        self.click(self.see("Instances", role="page tab"))
        self.see("CachedQuote.*0x[0-9a-f]+")
