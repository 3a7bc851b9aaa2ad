#!/usr/bin/env python3
"""Records each scenario of tests/workloads/clinic, and counts the hits and false alarms of `findings`.

Run it on an idle machine: thread samples count the time that a thread waits for a processor.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import build_cli, describe_hardware, tools


def judge(findings: list[dict[str, Any]], answer: dict[str, Any] | None) -> str:
    alarms = [finding for finding in findings if finding["severity"] != "info"]
    if answer is None:
        return "false alarm" if alarms else "silent"
    if not alarms:
        return "missed"
    if alarms[0]["kind"] not in answer["kinds"]:
        return "wrong kind"
    return "hit" if answer["method"] in (alarms[0]["method"] or "") else "wrong method"


def main() -> None:
    answers = json.loads((tools.WORKLOADS / "clinic" / "answers.json").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the traces here, and use those it has")
    parser.add_argument("scenarios", nargs="*", default=list(answers))
    options = parser.parse_args()
    cli = build_cli()
    workload = None

    print(f"{describe_hardware()}\n\n| Scenario | Planted | Result | Warnings |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as temporary:
        for name in options.scenarios:
            trace = (options.keep or Path(temporary)) / f"{name}.nettrace"
            if not trace.exists():
                workload = workload or tools.build("clinic")
                tools.run(sys.executable, tools.WORKLOADS / "capture.py", "--profile", "library", trace, workload, name)
            findings = json.loads(tools.run(cli, "findings", trace, "--no-cache", "--json"))["findings"]
            planted = f"`{answers[name]['kinds'][0]}`" if answers[name] else "nothing"
            said = ", ".join(f"`{each['kind']}` in {each['label']}" for each in findings if each["severity"] != "info")
            print(f"| {name} | {planted} | {judge(findings, answers[name])} | {said} |", flush=True)


if __name__ == "__main__":
    main()
