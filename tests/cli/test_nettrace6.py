"""Version 6 of the nettrace format, and the Universal providers that `dotnet-trace collect-linux` writes in it."""

import random
import struct

import nettrace6 as v6
from harness import CliTest, fixture, unpack

KERNEL = 0xFFFFFFFF81000000
JIT = 0x7F0000000000
SHOP, BACKUP = 100, 200


def record_machine():
    """Two processes with different code at the same addresses, sampled every 2 ms."""
    trace = v6.Universal(period_ns=2_000_000)
    for pid, name in (SHOP, "shop"), (BACKUP, "backup"):
        trace.add("ExistingProcess", pid, 0, 0, pid, name, "Unknown")
        trace.add("ProcessMapping", pid, 0, 0, pid + 1, 0x1000, 0x1FFF, 0, f"/srv/{name}", 0)
        trace.add("ProcessSymbol", pid, 0, 0, pid + 1, pid + 1, 0x1000, 0x10FF, f"{name}_main")
        trace.add("ProcessMapping", pid, 0, 0, pid + 2, KERNEL, KERNEL + 0xFFFFFF, 0, "vmlinux", 0)
        trace.add("ProcessSymbol", pid, 0, 0, pid + 2, pid + 2, KERNEL, KERNEL + 0xFF, "do_syscall_64")
    trace.add("ProcessMapping", SHOP, 0, 0, 3, JIT, JIT + 0xFFFF, 0, "/memfd:doublemapper (deleted)", 0)
    trace.add(
        "ProcessSymbol", SHOP, 0, 0, 3, 3, JIT, JIT + 0xFF, "void [Shop] Shop.Program::Main(string[])[QuickJitted]")
    trace.add("ProcessSymbol", SHOP, 0, 0, 4, 3, JIT + 0x100, JIT + 0x1FF,
              "instance int32 [Shop] Shop.Cart::Total(int32)[OptimizedTier1]")
    trace.add("ProcessMapping", BACKUP, 0, 0, 5, 0x5000, 0x5FFF, 0x2000, "/usr/lib/libz.so.1", 0)

    for ms in range(2, 12, 2):
        trace.add("cpu", SHOP, SHOP, ms, 1, frames=[JIT + 0x1FF, JIT + 8, 0x1010])
    trace.add("cpu", SHOP, SHOP + 1, 12, 3, frames=[KERNEL + 4, 0x1010])
    trace.add("cpu", BACKUP, BACKUP, 14, 1, frames=[0x5040, 0x1010])
    trace.add("cpu", 0, 0, 15, 1, frames=[KERNEL + 4])
    trace.add("cswitch", SHOP, SHOP, 16, 7_000_000, frames=[KERNEL + 4, JIT + 8, 0x1010])
    return trace


class Converted(CliTest):
    def test_real_captures_read_as_in_version_4(self):
        for name in "library", "dropped":
            old = fixture(name)
            new = self.write(f"{name}.nettrace", v6.convert(unpack(old)))
            for command in ["top", "--metric", "wall", "--limit", "0"], ["events", "--kind", "request"], ["counters"]:
                with self.subTest(name=name, command=command[0]):
                    self.assertEqual(self.json(command[0], new, *command[1:]), self.json(command[0], old, *command[1:]))
            before, after = self.json("info", old), self.json("info", new)
            for key in "events", "events_by_name", "lost_events", "gc", "requests", "queries", "process", "warnings":
                self.assertEqual(after[key], before[key], key)


class Universal(CliTest):
    def costs(self, trace, *options):
        rows = self.rows("top", self.write("machine.nettrace", trace.finish()), *options)
        return {row["name"]: (row["self"], row["total"]) for row in rows}

    def test_each_process_has_its_own_names(self):
        self.assertEqual(self.costs(record_machine()), {
            "Shop.Cart.Total": (10, 10), "Shop.Program.Main": (0, 10), "shop_main": (0, 16), "do_syscall_64": (6, 6),
            "libz.so.1+0x2040": (2, 2), "backup_main": (0, 2)})

    def test_facts(self):
        path = self.write("machine.nettrace", record_machine().finish())
        info = self.json("info", path)
        self.assertEqual((info["process"]["name"], info["process"]["pid"]), ("shop", SHOP))
        self.assertEqual([warning.split(",")[0] for warning in info["warnings"]], ["Symbols are missing for libz.so.1"])
        self.assertEqual(self.json("top", path)["metric"], "cpu")
        self.assertEqual(self.json("top", path, "--thread", "backup")["total"], 2)
        self.assertEqual(self.rows("top", path, "--mine")[0]["name"], "Shop.Cart.Total")
        self.assertEqual(self.rows("events", path, "--name", "*ProcessMapping")[-1]["fields"]["FileName"],
                         "/usr/lib/libz.so.1")

    def test_time_off_the_processor(self):
        self.assertEqual(self.costs(record_machine(), "--metric", "off-cpu")["do_syscall_64"], (7, 7))
        self.assertEqual(self.costs(record_machine(), "--metric", "off-cpu", "--from", "20ms")["do_syscall_64"], (3, 3))

    def test_a_mapping_covers_another_until_it_is_unloaded(self):
        trace = record_machine()
        trace.add("ProcessMapping", BACKUP, 0, 20, 6, 0x5000, 0x5FFF, 0, "/usr/lib/libplugin.so", 0)
        trace.add("ProcessSymbol", BACKUP, 0, 20, 6, 6, 0x5000, 0x5FFF, "plugin_run")
        trace.add("cpu", BACKUP, BACKUP, 22, 1, frames=[0x5040, 0x1010])
        trace.add("ProcessMappingUnload", BACKUP, 0, 23, 6, 0x5000, 0x57FF)
        trace.add("cpu", BACKUP, BACKUP, 24, 1, frames=[0x5040, 0x1010])
        trace.add("cpu", BACKUP, BACKUP, 26, 1, frames=[0x5800, 0x1010])
        costs = self.costs(trace)
        self.assertEqual((costs["plugin_run"], costs["libz.so.1+0x2040"]), ((4, 4), (4, 4)))

    def test_a_stack_of_100_frames_is_whole(self):
        trace = record_machine()
        trace.add("cpu", BACKUP, BACKUP, 30, 1, frames=[0x1010] * 100)
        self.assertEqual([name for name in self.costs(trace) if "cut" in name], [])


class Framing(CliTest):
    def write_events(self, fields, *blocks):
        return self.write("own.nettrace", v6.header({"ProcessId": 7}) + v6.metadata(1, "Own", 1, "Thing", fields) +
                          v6.thread(1, 7, 8, "worker") + b"".join(blocks) + v6.block(v6.END))

    def test_new_types(self):
        fields = [("signed", b"\x14"), ("flag", b"\x1a"), ("three", b"\x16\x06\x03\x00"), ("word", b"\x13\x17"),
                  ("near", b"\x18\x17"), ("far", b"\x19\x08")]
        payload = b"\x05\x01\x07\x08\x09" + v6.sized("é".encode()) + struct.pack("<4H", 4, 3, 20, 2) + b"abc\x01\x01"
        path = self.write_events(
            fields, v6.block(99, b"of a later release"), v6.event(1, 1, 1, v6.START_TICKS, payload))
        self.assertEqual(self.rows("events", path, "--kind", "all")[0]["fields"],
                         {"signed": -3, "flag": True, "three": [7, 8, 9], "word": "é", "near": "abc", "far": [257]})

    def test_events_lost_by_a_thread_that_was_removed(self):
        path = self.write_events([], v6.event(1, 2, 1, v6.START_TICKS, b"", writer=1),
                                 v6.block(v6.REMOVED_THREADS, b"\1\5"))
        self.assertEqual(self.json("info", path)["lost_events"], 4)

    def test_a_forgotten_thread_is_damage(self):
        path = self.write_events([], v6.event(1, 1, 1, v6.START_TICKS, b""),
                                 v6.block(v6.SEQUENCE_POINT, struct.pack("<QII", v6.START_TICKS, 1, 0)),
                                 v6.event(1, 2, 1, v6.START_TICKS, b""))
        info = self.json("info", path)
        self.assertEqual(info["events"], 1)
        self.assertIn("damaged", str(info["warnings"]))

    def test_cut_short(self):
        self.assertTrue(self.json("info", self.write("cut.nettrace", record_machine().finish()[:-30]))["truncated"])

    def test_random_damage_never_crashes(self):
        generator = random.Random(6)
        for _ in range(40):
            content = bytearray(record_machine().finish())
            for _ in range(4):
                content[generator.randrange(len(content))] = generator.randrange(256)
            self.run_cli(
                "events", self.write("damaged.nettrace", content), "--kind", "all", "--no-cache", status=(0, 3))
