"""What a file lacks or only estimates is said, and what it does hold is shown."""

import struct

import nettrace6 as v6
from harness import FIXTURES, CliTest, unpack

DUMP = FIXTURES / "heap" / "first.gcdump.zst"
WALKS = FIXTURES / "heap" / "walks.nettrace.zst"


def script(*frames):
    return b"app 7 1.000000: 1000000 cpu-clock:\n" + b"".join(b"\t%s\n" % frame for frame in frames) + b"\n"


class Traces(CliTest):
    def test_trace_without_samples_says_what_it_has_and_how_to_get_the_rest(self):
        path = self.write("own.nettrace", v6.header({"ProcessId": 7}) + v6.metadata(1, "Own", 1, "Thing", []) +
                          v6.thread(1, 7, 8) + v6.event(1, 1, 1, v6.START_TICKS, b"") + v6.block(v6.END))
        self.assertEqual(self.json("info", path)["events_by_name"], {"Own/Thing": 1})
        self.assertRegex(self.run_cli("top", path).stderr, "no thread samples.* Record with “dotnet-trace collect”")

    def test_events_at_the_same_time_keep_the_order_of_the_file(self):
        events = (b'{"ph":"%s","name":"%s","ts":%d,"pid":1,"tid":1}' % event for event in (
            (b"E", b"inner", 4000), (b"E", b"outer", 4000), (b"B", b"outer", 1000), (b"B", b"inner", 1000)))
        rows = self.rows("top", self.write("tied.json", b"[" + b",".join(events) + b"]"))
        self.assertEqual({row["name"]: (row["self"], row["total"]) for row in rows}, {"inner": (3, 3), "outer": (0, 3)})

    def test_unknown_number_of_processors_is_not_zero(self):
        self.assertNotIn("processors", self.run_cli("info", self.write("perf.txt", script(b"10 main (/app)"))).stdout)

    def test_hidden_kernel_keeps_its_cost(self):
        path = self.write("perf.txt", script(b"ffffffff81000010 [unknown] ([kernel.kallsyms])", b"10 main+0x1 (/app)"))
        leaf = self.rows("top", path)[0]
        self.assertEqual((leaf["module"], leaf["self"]), ("[kernel]", 1))

    def test_names_cannot_steer_the_terminal(self):
        path = self.write("stacks.txt", "main;red\x1b[31m\x07\x9b2J 5\n".encode() + b"main;plain 1\n" * 200)
        for command in "top", "tree", "findings":
            self.assertNotRegex(self.run_cli(command, path).stdout, "[\x07\x1b\x9b]")
        self.assertIn("red", self.run_cli("top", path).stdout)


class Heaps(CliTest):
    def heap_of(self, content):
        return self.json("heap", self.write("heap", content), "--limit", "0")

    def test_sampled_dump_is_scaled_and_called_an_estimate(self):
        start, _, end = unpack(DUMP).rpartition(struct.pack("<ff", 1, 1))
        exact, sampled = self.json("heap", DUMP), self.heap_of(start + struct.pack("<ff", 3, 2) + end)
        self.assertEqual((sampled["objects"], sampled["bytes"]), (3 * exact["objects"], 2 * exact["bytes"]))
        self.assertEqual((exact["sampled"], sampled["sampled"]), (False, True))
        self.assertIn("estimates", sampled["caveat"])

    def test_unnamed_types_stay_apart_and_are_counted(self):
        names = {b"Leaky.CachedQuote": b"UNKNOWN 0x7f00001", b"Leaky.ReportDraft": b"UNKNOWN 0x7f00002"}
        content = unpack(DUMP)
        for name, unknown in names.items():
            content = content.replace(struct.pack("<I", len(name)) + name, struct.pack("<I", len(name)) + unknown)
        heap = self.heap_of(content)
        self.assertLessEqual({name.decode() for name in names.values()}, {row["name"] for row in heap["types"]})
        self.assertIn("2 types in the heap snapshot have no name", heap["caveat"])

    def test_walk_without_its_end_is_incomplete(self):
        whole = unpack(WALKS)
        heap = self.heap_of(whole[:len(whole) // 10])
        self.assertEqual((self.json("heap", WALKS)["incomplete"], heap["incomplete"]), (False, True))
        self.assertIn("incomplete", heap["caveat"])
        self.assertGreater(heap["unreachable_bytes"], 0)
