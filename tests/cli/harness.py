"""Runs emberline-cli as a user would, with folders of its own."""

import atexit
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE = ROOT / "data" / "example.nettrace.zst"
CLI = os.environ.get("EMBERLINE_CLI", str(ROOT / "_build" / "src" / "cli" / "emberline-cli"))


def fixture(name):
    return FIXTURES / f"{name}.nettrace.zst"


def unpack(path):
    return subprocess.run(["zstd", "-dc", path], check=True, capture_output=True).stdout


SHARED_CACHE = tempfile.TemporaryDirectory(prefix="emberline-")
atexit.register(SHARED_CACHE.cleanup)


class CliTest(unittest.TestCase):
    has_own_cache = False  # indexing a fixture for each test would take most of the time

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emberline-")))
        self.cache = Path(self.folder if self.has_own_cache else SHARED_CACHE.name, "cache", "emberline")
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.cache.parent), "XDG_DATA_HOME": str(self.folder / "data"),
                    "XDG_CONFIG_HOME": str(self.folder / "config"), "LC_ALL": "C.UTF-8", "G_DEBUG": "fatal-warnings",
                    "EMBERLINE_PROCESS_TREE": str(os.getpid()),
                    "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{ROOT}/tests/unit/lsan.supp'"}

    def run_cli(self, *arguments, status=0, env=None, **options):
        """`status` is the exit status to expect, or a tuple of those allowed."""
        env = {**self.env, **(env or {})}
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run([CLI, *map(str, arguments)], env=env, stderr=subprocess.PIPE, text=True,
                                timeout=120, **options)
        self.assertIn(result.returncode, status if isinstance(status, tuple) else (status,), result.stderr)
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run_cli(*arguments, "--json", **options).stdout)

    def rows(self, *arguments):
        return self.json(*arguments, "--limit", "0")["rows"]

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content)
        return path
