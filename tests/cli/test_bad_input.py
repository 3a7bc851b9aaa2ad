"""Whatever the file holds, the answer is an error that names it, or partial data with a warning."""

import gzip
import json
import random
import struct
import subprocess

from harness import EXAMPLE, FIXTURES, CliTest, fixture, unpack

BAD_INPUT = 3


class Refused(CliTest):
    has_own_cache = True

    def check(self, path, reason):
        result = self.run_cli("info", path, "--json", status=BAD_INPUT)
        self.assertIn(path.name, result.stderr)
        self.assertIn(reason, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertEqual(list(self.cache.glob("*")), [])

    def test_text(self):
        self.check(self.write("notes.nettrace", b"These are my notes.\n" * 50), "not a trace")

    def test_compressed_text(self):
        self.check(self.write("notes.gz", gzip.compress(b"These are my notes.\n" * 50)), "not a trace")

    def test_empty(self):
        self.check(self.write("nothing.nettrace", b""), "empty")

    def test_missing(self):
        self.check(self.folder / "missing.nettrace", "No such file")

    def test_directory(self):
        folder = self.folder / "traces"
        folder.mkdir()
        self.check(folder, "directory")

    def test_later_version_of_the_format(self):
        self.check(self.write("linux.nettrace", b"Nettrace" + struct.pack("<III", 0, 7, 0) + bytes(200)), "version 7")

    def test_by_every_command(self):
        path = self.write("notes.txt", b"These are my notes.\n")
        picture = self.folder / "picture.png"
        for command in ["top"], ["tree"], ["events"], ["counters"], ["render", "-o", picture]:
            with self.subTest(command[0]):
                self.assertIn("notes.txt", self.run_cli(*command, path, status=BAD_INPUT).stderr)
        self.assertFalse(picture.exists())


class Containers(CliTest):
    def test_content_decides_and_not_the_name(self):
        plain = unpack(EXAMPLE)
        expected = self.json("info", EXAMPLE)
        for name, content in (("plain.zst", plain), ("gzip.nettrace", gzip.compress(plain, 1)),
                              ("zstd.gz", EXAMPLE.read_bytes()), ("Bücher 📚", plain)):
            with self.subTest(name):
                self.assertEqual(self.json("info", self.write(name, content)), expected)

    def test_concatenated_zstd_frames(self):
        plain = unpack(EXAMPLE)
        frames = (subprocess.run(["zstd"], input=part, check=True, capture_output=True).stdout
                  for part in (plain[:1_000_001], plain[1_000_001:]))
        self.assertEqual(self.json("info", self.write("frames", b"".join(frames))), self.json("info", EXAMPLE))

    def test_concatenated_gzip_members_are_one_file(self):
        plain = unpack(EXAMPLE)
        members = gzip.compress(plain[:1_000_001], 1) + gzip.compress(plain[1_000_001:], 1)
        self.assertEqual(self.json("info", self.write("members", members))["events"],
                         self.json("info", EXAMPLE)["events"])


class Damaged(CliTest):
    def attempt(self, content):
        """Returns what `info` says of the content, or None if it was refused."""
        path = self.write("damaged.nettrace", content)
        result = self.run_cli("info", path, "--json", "--no-cache", status=(0, BAD_INPUT))
        if result.returncode == BAD_INPUT:
            self.assertIn(path.name, result.stderr)
            return None
        return json.loads(result.stdout)

    def check_partial(self, info):
        self.assertTrue(info["truncated"])
        self.assertIn("truncated", info["warning_codes"])

    def test_cut_within_the_first_blocks(self):
        whole = unpack(EXAMPLE)
        for size in *range(1, 130, 3), 500, 5_000:
            with self.subTest(size=size):
                if info := self.attempt(whole[:size]):
                    self.check_partial(info)

    def test_a_longer_part_has_more_events(self):
        whole = unpack(EXAMPLE)
        counts = []
        for size in *range(len(whole) // 8, len(whole) - 100, len(whole) // 8), len(whole) - 1:
            info = self.attempt(whole[:size])
            self.check_partial(info)
            counts.append(info["events"])
        self.assertEqual(counts, sorted(set(counts)))
        # Only the end tag is missing from the last.
        self.assertEqual(counts[-1], json.loads((FIXTURES / "example.expected.json").read_text())["events"])

    def test_cut_compressed_file_keeps_what_it_holds(self):
        for name, packed in ("zstd", EXAMPLE.read_bytes()), ("gzip", gzip.compress(unpack(EXAMPLE), 1)):
            with self.subTest(name):
                self.assertIsNone(self.attempt(packed[:12]))
                info = self.attempt(packed[:len(packed) // 2])
                self.check_partial(info)
                self.assertGreater(info["samples"]["total"], 1000)

    def test_damage_inside_compressed_file_is_reported(self):
        for name, packed in ("zstd", EXAMPLE.read_bytes()), ("gzip", gzip.compress(unpack(EXAMPLE), 1)):
            with self.subTest(name):
                middle = len(packed) // 2
                if info := self.attempt(packed[:middle] + bytes(64) + packed[middle + 64:]):
                    self.assertTrue(info["warnings"])

    def test_broken_framing_keeps_the_blocks_before_it(self):
        whole = unpack(EXAMPLE)
        at = whole.index(b"EventBlock", len(whole) // 3)
        info = self.attempt(whole[:at - 15] + b"\xff" * 40 + whole[at + 25:])
        self.assertEqual(info["events"], self.attempt(whole[:at - 15])["events"])
        self.assertTrue(info["warnings"])

    def test_flipped_bytes_crash_no_command(self):
        whole = unpack(fixture("library"))
        commands = (["info"], ["top", "--metric", "wall"], ["tree", "--inverted"], ["counters"], ["events"],
                    ["events", "--kind", "all", "--search", "no such text"],
                    ["render", "--view", "timeline", "-o", self.folder / "picture.svg"])
        for seed in range(21):
            chance = random.Random(seed)
            # The start holds the header and most metadata, and only the end holds the names.
            content = bytearray(whole if seed % 5 == 0 else whole[:chance.choice((30_000, 400_000))])
            for _ in range(chance.choice((3, 30, 200))):
                content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
            path = self.write(f"flipped-{seed}.nettrace", content)
            for command in commands[0], commands[seed % len(commands)]:
                with self.subTest(seed=seed, command=command[0]):
                    result = self.run_cli(*command, path, "--json", status=(0, BAD_INPUT))
                    if result.returncode == BAD_INPUT:
                        self.assertIn(path.name, result.stderr)
                    elif command[0] != "render":
                        self.assertIsInstance(json.loads(result.stdout), dict)


class Incomplete(CliTest):
    def test_sound_trace_has_no_warning(self):
        self.assertEqual(self.run_cli("info", EXAMPLE).stderr, "")
        self.assertIs(self.json("info", EXAMPLE)["truncated"], False)

    def test_killed_process(self):
        info = self.json("info", fixture("truncated"))
        self.assertIs(info["truncated"], True)
        self.assertEqual(info["warning_codes"], ["truncated", "no-rundown"])

    def test_lost_events_come_with_a_remedy(self):
        lost = self.json("info", fixture("dropped"))["lost_events"]
        self.assertRegex(self.run_cli("top", fixture("dropped")).stderr, f"{lost} events were lost.*--buffersize")

    def test_every_command_warns_on_standard_error(self):
        for command in ["top"], ["tree"], ["events"], ["counters"], ["render", "-o", self.folder / "picture.svg"]:
            with self.subTest(command[0]):
                result = self.run_cli(*command, fixture("truncated"))
                self.assertIn("The trace is truncated", result.stderr)
                self.assertNotIn("The trace is truncated", result.stdout)
