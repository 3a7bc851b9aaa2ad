"""The kernel's sampler, on processes that the tests start."""

import ctypes
import platform
import shutil
import signal
import struct
import subprocess
import unittest

from dotnet_tools import WORKLOADS, require_sdk, started, tell
from recording import RecordingTest
from split_tools import measure_shares, split


def deny_perf_event_open():
    """A seccomp filter, as a container has, for the calling process and its children."""
    load, jump_if_equal, answer, allow, eperm = 0x20, 0x15, 0x06, 0x7FFF0000, 0x50001
    number = {"x86_64": 298, "aarch64": 241}[platform.machine()]
    steps = (load, 0, 0, 0), (jump_if_equal, 0, 1, number), (answer, 0, 0, eperm), (answer, 0, 0, allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl = ctypes.CDLL(None).prctl
    set_no_new_privs, set_seccomp, filtering = 38, 22, 2
    assert prctl(set_no_new_privs, 1, 0, 0, 0) == 0
    assert prctl(set_seccomp, filtering, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0


class Allowed(RecordingTest):
    def setUp(self):
        super().setUp()
        trial = self.run_cli("record", "--sampler", "perf", "-o", self.folder / "trial.ember", "--", "sleep", "0.2",
                             status=(0, 3))
        if "perf_event" in trial.stderr:
            self.skipTest("this kernel allows no sampling")

    def compile(self, *flags):
        program = self.folder / "oven"
        subprocess.run(["gcc", "-O2", "-g", "-pthread", *flags, WORKLOADS / "oven" / "oven.c", "-o", program],
                       check=True)
        return program

    def test_native_threads_that_start_later(self):
        program = self.compile("-fomit-frame-pointer")
        with started(program, "2", ready="ready") as app:
            self.begin(app)
            tell(app, "go")
            self.assertEqual(self.finish()["sampler"], "perf")
        program.unlink()

        rows = {row["name"]: row for row in self.rows("top", self.path)}
        self.assertEqual(list(rows)[0], "knead")
        self.assertEqual(self.rows("top", self.path, "--raw")[0]["name"], "bake")
        self.assertGreaterEqual(rows["compute"]["total"], rows["knead"]["total"] * 0.95)
        self.assertIn("heat", str(self.rows("lines", self.path, "--function", "knead")))
        waits = {row["name"] for row in self.rows("top", self.path, "--metric", "off-cpu")}
        self.assertLessEqual({"[sleeping]", "[blocked on a lock]"}, waits)
        self.assertEqual(self.rows("top", self.path, "--metric", "lock", "--mine")[0]["name"], "contend")

    @unittest.skipUnless(shutil.which("perf"), "perf is not installed")
    def test_piped_recording_of_perf_with_a_debug_link(self):
        program = self.compile("-fno-omit-frame-pointer")
        for command in (["--only-keep-debug", program, "oven.debug"],
                        ["--strip-all", "--add-gnu-debuglink=oven.debug", program]):
            subprocess.run(["objcopy", *command], cwd=self.folder, check=True)
        recording = subprocess.run(["perf", "record", "-e", "cpu-clock:u", "-F", "999", "-g", "-N", "-o", "-", program],
                                   stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
        self.assertEqual(self.rows("top", self.write("piped", recording))[0]["name"], "knead")

    def test_managed_shares_are_true(self):
        """The benchmark holds them to 3 points on an idle machine. The runtime's sampler is out by more than 8."""
        require_sdk()
        with split("leaf", 100) as app:
            self.begin(app)
            truth = measure_shares(app, 3)
            self.finish(signal.SIGINT)
        rows = {row["name"]: row for row in self.rows("top", self.path, "--metric", "cpu")}
        for phase, method in ("tight", "TightLeaf"), ("allocate", "Allocate"), ("native", "Native"):
            share = 100 * rows[f"Split.{method}"]["total"] / rows["Split.Round"]["total"]
            self.assertAlmostEqual(share, truth[phase], delta=8)
        self.assertEqual(list(rows)[0], "Split.Leaf")
        self.assertIn("native_burn", rows)


class Refused(RecordingTest):
    def test_auto_falls_back_and_perf_fails(self):
        require_sdk()
        app = self.shop("cpu-before", "--seconds", "1", "--requests", "24")
        result = self.run_cli("record", "--pid", app.pid, "--sampler", "perf", "-o", self.folder / "none.ember",
                              status=3, preexec_fn=deny_perf_event_open)
        self.assertRegex(result.stderr, "PERFMON|paranoid")

        self.begin(app, preexec_fn=deny_perf_event_open)
        self.serve(app)
        result = self.finish(signal.SIGINT)
        self.assertEqual(result["sampler"], "runtime")
        self.assertRegex(result["warnings"][0], "safe point")
        self.assertEqual(self.rows("top", self.path, "--mine")[0]["name"], "Shop.Catalog.Fuzzy.EditDistance")
