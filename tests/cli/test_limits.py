"""What is past a stated limit is refused, and what is cut short says so, within caps on memory and processor time."""

import json
import os
import resource
import struct
import subprocess

from harness import CLI, FIXTURES, CliTest

BAD_INPUT = 3
MEGABYTES = 1500
SPEEDSCOPE = b'{"$schema":"https://www.speedscope.app/file-format-schema.json",'
LIBRARIES = subprocess.run(["ldd", CLI], capture_output=True, check=True).stdout
IS_SANITIZED = b"libasan" in LIBRARIES or b"libtsan" in LIBRARIES


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    # AddressSanitizer reserves terabytes, and has a cap of its own.
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20, MEGABYTES << 20))


class Capped(CliTest):
    def attempt(self, content, *command, status=(0, BAD_INPUT)):
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={MEGABYTES}"
        return self.run_cli(*(command or ["info"]), self.write("input", content), "--json", "--no-cache",
                            preexec_fn=cap, env={"ASAN_OPTIONS": options}, status=status)


class Limits(Capped):
    def check_refusal(self, content, reason):
        self.assertRegex(self.attempt(content, status=BAD_INPUT).stderr, f"input.*{reason}")

    def test_string(self):
        self.check_refusal(SPEEDSCOPE + b'"name":"' + b"a" * (140 << 20), "longer than 128 MiB")

    def test_line(self):
        self.check_refusal(b"#\n" * 10 + b"a;b 0\n" * 20000 + b"a" * (17 << 20), "longer than 16 MiB")

    def test_nesting(self):
        self.check_refusal(SPEEDSCOPE + b'"name":' + b"[" * 5_000_000, "nested more than 10,000")

    def test_stack_depth(self):
        self.check_refusal(b"a;b 1\n" * 20000 + b"a;" * 500_000 + b"b 1\n", "more than 500,000 frames")

    def test_deepest_stack_allowed_opens_in_every_view(self):
        content = b"a;b 1\n" * 20000 + b"a;c;" * 249_999 + b"b 1\n"
        self.assertEqual(json.loads(self.attempt(content, "top", status=0).stdout)["total"], 20001)
        for command in ["findings"], ["tree", "--inverted"], ["render", "-o", self.folder / "deep.svg"]:
            self.attempt(content, *command, status=0)

    def test_count(self):
        self.check_refusal(SPEEDSCOPE + b'"profiles":[{"type":"sampled","samples":[[2000000000]],"weights":[1]}]}',
                           "frame")

    def test_size_of_a_block(self):
        whole = subprocess.run(["zstd", "-dc", FIXTURES / "library.nettrace.zst"], capture_output=True).stdout
        at = whole.index(b"EventBlock\6") + 11
        info = json.loads(self.attempt(whole[:at] + struct.pack("<I", 0xfffffff0) + whole[at + 4:], status=0).stdout)
        self.assertIn("damaged", info["warning_codes"])

    def test_unpacked_size(self):
        filler = subprocess.run(["zstd"], input=(b"a" * 5000 + b";b 1\n") * 20000, capture_output=True)
        self.check_refusal(filler.stdout * 5, "more than 1,000 times its size")


class Prefixes(Capped):
    def test_part_of_a_file_is_never_taken_for_the_whole(self):
        """Text of one record a line cannot show that it was cut between two."""
        paths = [*FIXTURES.glob("heap/first.*"), *FIXTURES.glob("interchange/*.zst"), *FIXTURES.glob("*/*.pprof"),
                 *FIXTURES.glob("native/*.zst"), FIXTURES / "ember-1" / "recording.ember"]
        for path in paths:
            whole = subprocess.run(["zstd", "-dcf", path], check=True, capture_output=True).stdout.rstrip()
            for size in 4, len(whole) // 7, len(whole) * 5 // 7:
                with self.subTest(path.name, size=size):
                    result = self.attempt(whole[:size])
                    if result.returncode == BAD_INPUT:
                        self.assertIn("input", result.stderr)
                    elif not whole[:size].endswith(b"\n"):
                        self.assertRegex(str(json.loads(result.stdout)["warning_codes"]), "truncated|damaged|skipped")
