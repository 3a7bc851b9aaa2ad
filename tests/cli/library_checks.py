"""Holds a trace of the library workload to the tallies that the workload printed."""

from collections import defaultdict

from harness import CliTest


class LibraryTest(CliTest):
    def check_commands(self, trace, tallies):
        """Each request has its own commands, with their full text and in their order."""
        texts = defaultdict(list)
        for query in self.rows("events", trace, "--kind", "query"):
            texts[query["request"]].append(query["fields"]["text"])
        self.assertEqual(texts, {number: [command["text"] for command in request["commands"]]
                                 for number, request in enumerate(tallies["requests"], 1) if request["commands"]})

    def check_failed_commands(self, trace, tallies):
        groups = self.json("events", trace, "--kind", "query", "--group-by", "name")["groups"]
        self.assertEqual([group["name"] for group in groups for _ in range(group["errors"])],
                         [command["text"] for request in tallies["requests"] for command in request["commands"]
                          if command["failed"]])

    def check_statuses(self, trace, tallies):
        expected = [(request["path"], request["status"]) for request in tallies["requests"]]
        for kind in "request", "http":
            fields = [row["fields"] for row in self.rows("events", trace, "--kind", kind)]
            self.assertEqual([(one["path"], one.get("status")) for one in fields], expected, kind)
        self.assertEqual(self.json("info", trace)["requests"]["errors"], sum(status >= 500 for _, status in expected))
