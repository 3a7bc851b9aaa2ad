"""The index is kept between runs, privately, and is never trusted over the trace."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

from harness import EXAMPLE, CliTest, fixture, unpack


class Cache(CliTest):
    has_own_cache = True

    def entry(self):
        (path,) = self.cache.iterdir()
        return path

    def test_only_its_owner_can_read_it(self):
        self.run_cli("info", EXAMPLE, umask=0)
        self.assertEqual(stat.S_IMODE(self.entry().stat().st_mode), 0o600)
        self.assertEqual(stat.S_IMODE(self.cache.stat().st_mode), 0o700)

    def test_second_open_does_not_parse_again(self):
        first = self.json("info", fixture("dropped"))
        # Parsing writes a new file into the folder, which would change the folder's time.
        os.utime(self.cache, ns=(0, 0))
        self.assertEqual(self.json("info", fixture("dropped")), first)
        self.assertEqual(self.cache.stat().st_mtime_ns, 0)

    def test_cached_answers_equal_fresh_ones(self):
        self.run_cli("info", EXAMPLE)
        for command in ["top"], ["tree"], ["events"], ["counters"], ["events", "--name", "System.Net.*"]:
            with self.subTest(command):
                self.assertEqual(self.json(*command, EXAMPLE), self.json(*command, EXAMPLE, "--no-cache"))

    def test_replaced_file_is_read_again(self):
        path = self.write("app.nettrace", EXAMPLE.read_bytes())
        self.assertFalse(self.json("info", path)["truncated"])
        path.write_bytes(fixture("truncated").read_bytes())
        self.assertTrue(self.json("info", path)["truncated"])

    def test_edit_that_keeps_the_size_is_noticed(self):
        whole = unpack(EXAMPLE)
        path = self.write("app.nettrace", whole)
        os.utime(path, (1, 1))
        self.run_cli("info", path)
        path.write_bytes(whole.replace("EditDistance".encode("utf-16-le"), "EditedByTest".encode("utf-16-le")))
        self.assertEqual(self.rows("top", path, "--mine")[0]["name"], "Shop.Catalog.Fuzzy.EditedByTest")

    def test_damaged_entry_is_rebuilt(self):
        expected = self.json("top", EXAMPLE)
        sound = self.entry().read_bytes()
        damages = {"empty": b"", "text": b"not a database " * 500, "cut": sound[:len(sound) // 2],
                   "zeroed": sound[:4096] + bytes(len(sound) - 4096)}
        for name, content in damages.items():
            with self.subTest(name):
                self.entry().write_bytes(content)
                self.assertEqual(self.json("top", EXAMPLE), expected)
                self.assertTrue(self.entry().read_bytes() != content)

    def test_no_cache_keeps_nothing(self):
        temporary = self.folder / "temporary"
        temporary.mkdir()
        self.run_cli("top", EXAMPLE, "--no-cache", env={"TMPDIR": str(temporary)})
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])

    def test_no_cache_leaves_an_entry_alone(self):
        expected = self.json("top", EXAMPLE)
        self.entry().write_bytes(b"untouched")
        self.assertEqual(self.json("top", EXAMPLE, "--no-cache"), expected)
        self.assertEqual(self.entry().read_bytes(), b"untouched")

    def test_works_without_a_place_for_the_cache(self):
        # Permissions would not stop root, but a file in the folder's place does.
        env = {"XDG_CACHE_HOME": str(self.write("in-the-way", b""))}
        self.assertEqual(self.json("top", EXAMPLE, env=env), self.json("top", EXAMPLE))

    def test_simultaneous_opens_leave_one_entry(self):
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda _: self.json("top", EXAMPLE), range(3)))
        self.assertEqual(answers, [self.json("top", EXAMPLE)] * 3)
        self.assertEqual(self.entry().suffix, ".index")


class Command(CliTest):
    has_own_cache = True

    def test_shows_and_clears(self):
        self.json("info", EXAMPLE)
        use = self.json("cache")
        self.assertEqual((use["indexes"], use["bytes"]), (1, next(self.cache.iterdir()).stat().st_size))
        self.assertEqual(self.json("cache", "--clear")["indexes"], 0)
        self.assertEqual(list(self.cache.iterdir()), [])
