"""Being killed, or running out of disk, at any point of writing loses nothing and leaves nothing half made.

A limit on the size of files does both at a chosen byte: it kills with SIGXFSZ, or fails the write if that is ignored.
"""

import os
import resource
import signal
import subprocess

from harness import CLI, EXAMPLE, CliTest, fixture, unpack

BAD_INPUT = 3
SIZES = 0, 20_000, 150_000, 400_000


def ending_at(size, action):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        signal.signal(signal.SIGXFSZ, action)

    return prepare


class Indexing(CliTest):
    has_own_cache = True

    def test_kill_leaves_no_entry(self):
        for size in SIZES:
            self.run_cli("top", EXAMPLE, preexec_fn=ending_at(size, signal.SIG_DFL), status=-signal.SIGXFSZ)
            self.assertEqual(list(self.cache.glob("*.index")), [])
        for draft in self.cache.iterdir():
            os.utime(draft, (0, 0))
        self.assertEqual(self.json("top", EXAMPLE), self.json("top", EXAMPLE, "--no-cache"))
        self.assertEqual([path.suffix for path in self.cache.iterdir()], [".index"])

    def test_full_disk_is_not_blamed_on_the_trace(self):
        for size in SIZES:
            result = self.run_cli("top", EXAMPLE, preexec_fn=ending_at(size, signal.SIG_IGN), status=BAD_INPUT)
            self.assertRegex(result.stderr, "example.*index could not be stored: .*disk")
            self.assertEqual(list(self.cache.iterdir()), [])

    def interfere(self, path, change):
        """Changes the file once it is being indexed, and returns the exit status."""
        with subprocess.Popen([CLI, "info", path], env=self.env, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as program:
            while program.poll() is None and not any(self.cache.glob("*")):
                pass
            change()
        return program.returncode

    def test_file_that_is_rewritten_meanwhile_is_read_again(self):
        path = self.write("app.nettrace", unpack(EXAMPLE))
        other = unpack(fixture("library"))
        self.assertIn(self.interfere(path, lambda: path.write_bytes(other)), (0, BAD_INPUT))
        self.assertEqual(self.json("info", path), self.json("info", fixture("library"), "--no-cache"))

    def test_file_that_vanishes_meanwhile_is_read_to_its_end(self):
        path = self.write("app.nettrace", unpack(EXAMPLE))
        self.assertEqual(self.interfere(path, path.unlink), 0)


class Saving(CliTest):
    COMMANDS = {"a.ember": ["export", "--format", "ember"], "b.ember": ["export", "--format", "ember", "--redact"],
                "c.nettrace": ["export", "--format", "nettrace"], "d.json": ["export", "--format", "speedscope"],
                "e.svg": ["render"]}

    def check(self, action, status):
        self.run_cli("info", EXAMPLE)
        for name, command in self.COMMANDS.items():
            with self.subTest(name):
                path = self.write(name, b"what the user had")
                result = self.run_cli(*command, EXAMPLE, "-o", path, preexec_fn=ending_at(9000, action), status=status)
                self.assertEqual(path.read_bytes(), b"what the user had")
                self.assertTrue(status < 0 or name in result.stderr, result.stderr)

    def test_kill_keeps_the_earlier_file(self):
        self.check(signal.SIG_DFL, -signal.SIGXFSZ)

    def test_full_disk_keeps_the_earlier_file_and_no_draft(self):
        self.check(signal.SIG_IGN, BAD_INPUT)
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_read_only_disk(self):
        """Not even root can make a file in /proc."""
        for name, command in self.COMMANDS.items():
            self.assertIn(name, self.run_cli(*command, EXAMPLE, "-o", f"/proc/{name}", status=BAD_INPUT).stderr)
