"""speedscope and pprof, which the exports are for."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from dotnet_tools import TIMEOUT, TOOLS, run

SPEEDSCOPE_VERSION = "1.25.0"


def speedscope() -> Path:
    folder = TOOLS / f"speedscope-{SPEEDSCOPE_VERSION}"
    if not (folder / "node_modules" / "speedscope").exists():
        run("npm", "install", "--ignore-scripts", "--no-audit", "--prefix", folder, f"speedscope@{SPEEDSCOPE_VERSION}")
    return folder / "node_modules" / "speedscope"


def read_with_speedscope(path: Path) -> dict[str, Any]:
    command = ["node", str(Path(__file__).with_name("speedscope_totals.js")), str(speedscope()), str(path)]
    return json.loads(subprocess.run(command, check=True, capture_output=True, timeout=TIMEOUT).stdout)


def has(*programs: str) -> bool:
    return all(map(shutil.which, programs))
