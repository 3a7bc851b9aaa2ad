"""Recording and watching real .NET processes from the window."""

import sys

from harness import ROOT, WindowTest

sys.path.append(str(ROOT / "tests" / "cli"))
from dotnet_tools import build, expect, require_sdk, started, tell  # noqa: E402


def setUpModule():
    require_sdk()


def shop(scenario, seconds=2, requests=40):
    return started("dotnet", build("shop"), scenario, "--seconds", str(seconds), "--requests", str(requests), "--wait")


class Recording(WindowTest):
    def record_its_requests(self, app):
        self.see(r"Recording \d:\d\d of 0:30 · .* · 0 events lost")
        tell(app, "go")
        expect(app, "DONE")

    def click_stop(self):
        self.click(self.see(".*Stop", role="push button"))

    def test_my_service_and_then_my_fix(self):
        self.launch()
        with shop("cpu-before") as app:
            self.click(self.see("Record"))
            self.activate(rf"shop \({app.pid}\)")
            self.record_its_requests(app)
            self.click_stop()
            self.see(r"Fuzzy\.EditDistance leads your code .*")
        with shop("cpu-after") as app:
            self.click(self.see("Record"))
            self.activate("Record Again and Compare")
            self.record_its_requests(app)
            self.click_stop()
            self.see("Costs are per request, of 40 in the baseline and 40 now.")
            self.see(r"Fuzzy\.EditDistance.*", within=self.see("Improvements", role="list"))

    def test_my_service_and_then_my_fix_by_keyboard(self):
        self.launch()
        with shop("cpu-before") as app:
            self.see("Find Where the Time Goes")
            self.press("ctrl+r")
            self.see(f"PID {app.pid} · .*--wait")
            self.enter("shop")
            self.record_its_requests(app)
            self.press("ctrl+period")
            self.see(r"Fuzzy\.EditDistance leads .*")
        with shop("cpu-after") as app:
            self.press("ctrl+shift+r")
            self.record_its_requests(app)
            self.press("ctrl+period")
            self.see("Improvements")

    def test_watching_leads_to_a_snapshot(self):
        with shop("exceptions", 30, 3000) as app:
            tell(app, "go")
            self.launch()
            self.see(f"PID {app.pid} · .NET 10.*")
            self.press("ctrl+r")
            self.type("exceptions")
            self.see(f"PID {app.pid} · .*--wait")
            self.press("alt+w")
            self.hear(self.see("Exceptions"), r"[1-9].*/s")
            self.see("Record “.*”")
            self.click(self.see("Heap Snapshot…", role="push button"))
            self.see(r"Pause shop for a Snapshot\?")
            self.press("Return")
            self.see(".* (are|is) held by .*")
