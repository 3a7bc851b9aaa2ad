#!/usr/bin/env python3
"""Times the first picture of a speedscope file in Emberline and in speedscope. Needs chromium and npm."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import build_cli, describe_hardware, measure, peak_megabytes, tools
from peer_tools import SPEEDSCOPE_VERSION, speedscope
from screen import build_window, open_screen, running, wait_for_trace

THREADS, METHODS, STACKS = 4, 2000, 20000
PEER = "speedscope, to its first frame"

# speedscope logs how long its import took, just before it hands the profile to its views.
WATCH_PAGE = """window.shown = new Promise((resolve) => {
  let start;
  addEventListener("change", () => (start = performance.now()), true);
  console.timeEnd = () => {
    const imported = performance.now() - start;
    setTimeout(() => requestAnimationFrame(() => setTimeout(() => resolve([imported, performance.now() - start]))));
  };
})"""


def make_profile(n_samples: int) -> Path:
    """Stacks are 8 to 30 frames deep and share their callers; a few of them have most of the samples."""
    path = tools.TOOLS / f"{n_samples}.speedscope.json"
    if path.exists():
        return path
    dice = random.Random(1)
    stacks = [list(range(8))]
    while len(stacks) < STACKS:
        callers = dice.choice(stacks)[:dice.randint(6, 29)]
        stacks.append((callers + dice.choices(range(METHODS), k=dice.randint(2, 8)))[:30])
    odds = [1 / (rank + 10) for rank in range(STACKS)]
    dice.shuffle(odds)
    each = n_samples // THREADS
    frames = [{"name": f"Shop!Shop.Area{i % 20}.Type{i % 200}.Method{i}(int32)"} for i in range(METHODS)]
    profiles = [{"type": "sampled", "name": f"Thread ({100 + i})", "unit": "milliseconds", "startValue": 0,
                 "endValue": each, "samples": dice.choices(stacks, odds, k=each), "weights": [1] * each}
                for i in range(THREADS)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"$schema": "https://www.speedscope.app/file-format-schema.json",
                                "shared": {"frames": frames}, "profiles": profiles}, separators=(",", ":")))
    return path


class Browser:
    """Headless Chromium without a network, driven through the DevTools protocol on descriptors 3 and 4."""

    def __init__(self, folder: str) -> None:
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "-", "--headless",
             "--remote-debugging-pipe", "--enable-unsafe-swiftshader", "--window-size=1280,800",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}",
             *(["--no-sandbox"] if os.geteuid() == 0 else [])], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.session: dict[str, str] = {}

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        session = self.session if method.startswith(("DOM.", "Runtime.")) else {}
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": parameters, **session}).encode())
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while True:
            message = bytearray()
            while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
                message += byte
            if "id" in (reply := json.loads(message)):
                return reply["result"]

    def evaluate(self, expression: str, **options: bool) -> Any:
        return self.call("Runtime.evaluate", expression=expression, **options)["result"]


def time_speedscope(profile: Path) -> tuple[float, float, float]:
    """Returns the seconds from choosing the file to its import and to its first frame, and the tab's peak RSS."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = Browser(folder)
        try:
            page = browser.call("Target.createTarget", url=(speedscope() / "dist/release/index.html").as_uri())
            browser.session = browser.call("Target.attachToTarget", **page, flatten=True)
            time.sleep(3)
            browser.evaluate(WATCH_PAGE)
            chooser = browser.evaluate("document.querySelector('input[type=file]')")
            browser.call("DOM.setFileInputFiles", files=[str(profile)], objectId=chooser["objectId"])
            imported, drawn = browser.evaluate("shown", awaitPromise=True, returnByValue=True)["value"]
            processes = browser.call("SystemInfo.getProcessInfo")["processInfo"]
            return imported / 1e3, drawn / 1e3, max(peak_megabytes(process["id"]) for process in processes)
        finally:
            browser.process.terminate()
            browser.process.communicate()


def time_window(window: str | Path, profile: Path) -> tuple[float, float]:
    """Returns the seconds from starting the program until the whole profile is drawn, and its peak RSS."""
    with open_screen() as screen, running(window, profile, env=screen.env) as program:
        seconds = wait_for_trace(screen, program)
        time.sleep(1)
        return seconds, peak_megabytes(program.pid)


def run_round(cli: str | Path, window: str | Path, profile: Path) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        wall, _, rss = measure([cli, "render", profile, "--no-cache", "-o", f"{folder}/flame.png"], dict(os.environ))
    imported, drawn, peer_rss = time_speedscope(profile)
    return {"`emberline`, from its start": time_window(window, profile), "`emberline-cli render`": (wall, rss),
            "speedscope, to the end of its import": (imported, peer_rss), PEER: (drawn, peer_rss)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    cli, window, profile = build_cli(), build_window(), make_profile(options.samples)
    rounds = [run_round(cli, window, profile) for _ in range(max(options.runs, 1))]

    medians = {name: [statistics.median(one[name][i] for one in rounds) for i in range(2)] for name in rounds[0]}
    print("| First picture | Seconds | Peak RSS MB | Times as fast | Share of the memory |\n| --- |" + " ---: |" * 4)
    for name, (seconds, rss) in medians.items():
        print(f"| {name} | {seconds:.2f} | {rss:.0f} | {medians[PEER][0] / seconds:.1f} | "
              f"{rss / medians[PEER][1]:.0%} |")
    print(f"\n{options.samples} samples, {profile.stat().st_size / 1e6:.0f} MB, nothing cached. Medians of "
          f"{len(rounds)}. speedscope {SPEEDSCOPE_VERSION}, already loaded in Chromium, of which only the largest "
          f"process counts.\nHardware: {describe_hardware()}.\n")


if __name__ == "__main__":
    main()
